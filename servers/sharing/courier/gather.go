package courier

import (
	"errors"

	"github.com/crow-mcp/crow"
)

// The most pieces of unfinished parcels that are kept.
const (
	maxPiecesOfPeer = 2 * maxPieces
	maxPiecesInAll  = 8 * maxPieces
)

// gather stores an arrival's piece, and returns all the pieces once they are there.
func (s *shift) gather(a arrival) (pieces [][]byte, err error) {
	p := a.piece
	if p.Of == 1 {
		return [][]byte{p.Data}, nil
	}
	have := 0
	err = s.env.DB.Write(s.ctx, func(tx crow.Tx) (err error) {
		if err := s.makeRoom(tx, a); err != nil {
			return err
		}
		_, err = tx.Exec(s.ctx, `INSERT OR IGNORE INTO courier_pieces VALUES (?, ?, ?, ?, ?, ?)`, a.Self, a.Peer, a.ID, p.Number, s.env.Stamp(), p.Data)
		if err == nil {
			have, err = crow.One[int](s.ctx, tx, `SELECT count(*) `+fromParcel, a.Self, a.Peer, a.ID, p.Of)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if have < p.Of {
		s.replies.notePiece(a)
		return nil, nil
	}
	return crow.All[[]byte](s.ctx, s.env.DB, `SELECT data `+fromParcel+` ORDER BY piece`, a.Self, a.Peer, a.ID, p.Of)
}

const fromParcel = `FROM courier_pieces WHERE self = ? AND peer = ? AND letter = ? AND piece < ?`

// makeRoom drops the oldest other parcel of a peer who has too many pieces here.
// Its sender will be asked for them again.
func (s *shift) makeRoom(tx crow.Tx, a arrival) error {
	all, err := crow.One[int](s.ctx, tx, `SELECT count(*) FROM courier_pieces`)
	if err != nil || all < maxPiecesOfPeer {
		return err
	}
	dropped, err := tx.Exec(s.ctx, `DELETE FROM courier_pieces WHERE self = ?1 AND peer = ?2
		AND (SELECT count(*) FROM courier_pieces WHERE self = ?1 AND peer = ?2) >= ?4
		AND letter = (SELECT letter FROM courier_pieces WHERE self = ?1 AND peer = ?2 AND letter != ?3 ORDER BY rowid LIMIT 1)`,
		a.Self, a.Peer, a.ID, maxPiecesOfPeer)
	if err == nil && all-dropped >= maxPiecesInAll {
		return errors.New("too many unfinished parcels are waiting")
	}
	return err
}
