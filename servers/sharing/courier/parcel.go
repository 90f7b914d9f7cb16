package courier

import (
	"bytes"
	"compress/gzip"
	"encoding/hex"
	"io"
	"slices"

	"github.com/crow-mcp/crow"
)

// The subtypes of envelope that couriers use among themselves.
const (
	kindPiece  = "courier_piece"
	kindAnswer = "courier_answer"
)

const (
	// pieceSize, in base 64 and with its heading, stays within [wire.MaxText].
	pieceSize = 20 << 10
	maxPieces = MaxBody/pieceSize + 8 // gzip adds a little to what it cannot shrink
	maxKind   = 64
	// maxStrangerBody is the most that the one piece of a stranger's parcel may grow to.
	maxStrangerBody = 64 << 10
)

// A piece is the body of kindPiece.
type piece struct {
	Letter  string `json:"letter"`
	Kind    string `json:"kind"`
	Sent    int64  `json:"sent"`
	Expires int64  `json:"expires,omitzero"`
	Number  int    `json:"number"`
	Of      int    `json:"of"`
	// Ask marks a repeat, which stands for the whole parcel: the recipient
	// answers with the pieces that it lacks.
	Ask  bool   `json:"ask,omitzero"`
	Data []byte `json:"data"`
}

// An answer is the body of kindAnswer. It says why a letter is not acknowledged.
type answer struct {
	Letter  string `json:"letter"`
	Missing []int  `json:"missing,omitempty"`
	Refusal string `json:"refusal,omitempty"`
}

func (p piece) valid() bool {
	return isID(p.Letter) && 0 <= p.Number && p.Number < p.Of && p.Of <= maxPieces && 0 < len(p.Data) && len(p.Data) <= pieceSize
}

func isID(text string) bool {
	raw, err := hex.DecodeString(text)
	return err == nil && len(raw) == 32 && hex.EncodeToString(raw) == text
}

// cut compresses a body into pieces. There is at least one.
func cut(body []byte) [][]byte {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is valid, and a buffer cannot fail
	_, _ = w.Write(body)
	_ = w.Close()
	return slices.Collect(slices.Chunk(packed.Bytes(), pieceSize))
}

// join is the reverse of cut. Its error is [crow.Invalid].
func join(pieces [][]byte, most int) (body []byte, err error) {
	r, err := gzip.NewReader(io.MultiReader(crow.Map(pieces, func(p []byte) io.Reader { return bytes.NewReader(p) })...))
	if err == nil {
		body, err = io.ReadAll(io.LimitReader(r, int64(most)+1))
	}
	if err != nil {
		return nil, crow.Errorf(crow.Invalid, "it arrived damaged: %w", err)
	}
	return body, checkSize(body, most)
}

func checkSize(body []byte, most int) error {
	if len(body) > most {
		return crow.Errorf(crow.Invalid, "it is larger than the %d KiB that can be sent at once", most>>10)
	}
	return nil
}

// lacking returns the numbers below of that are not in have, which is sorted.
func lacking(have []int, of int) (missing []int) {
	for n := range of {
		if _, found := slices.BinarySearch(have, n); !found {
			missing = append(missing, n)
		}
	}
	return missing
}
