package launch

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/atomicfile"
)

const keySize = 32

// A record is the half of an approval that the database never sees.
type record struct {
	Nonce string
	Pins  *Pins // nil unless a command was approved
}

// Seal approves any text, such as a URL or a list of tools, and returns the
// proof to store. An id has one proof at a time, so this ends the one before;
// give each thing its own id, such as "backend-7" and "backend-7/tools".
func (g *Gate) Seal(id, text string) (proof string, err error) { return g.seal(id, text, nil) }

// Verify returns nil if proof is the current one for this id and text, from
// [Gate.Seal] or [Gate.Approve], and else [ErrNotApproved]. It reads two small
// files and no pinned one, so it suits listings and a check before each call.
func (g *Gate) Verify(id, text, proof string) error {
	_, err := g.open(id, text, proof)
	return err
}

// Withdraw ends the approvals of these ids for good: no proof given so far will
// hold again. An id that has none is no error.
func (g *Gate) Withdraw(ids ...string) error {
	for _, id := range ids {
		if err := os.Remove(g.recordPath(id)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return crow.Errorf(crow.Unavailable, "withdraw the approval: %w", err)
		}
	}
	return nil
}

func (g *Gate) seal(id, text string, pins *Pins) (string, error) {
	saved, err := json.Marshal(record{Nonce: rand.Text(), Pins: pins})
	if err != nil {
		return "", invalid("a path or a variable of this command is not UTF-8 text")
	}
	key, err := g.ensureKey()
	if err == nil {
		err = atomicfile.Write(g.recordPath(id), bytes.NewReader(saved), 0o600)
	}
	if err != nil {
		return "", crow.Errorf(crow.Unavailable, "save the approval: %w", err)
	}
	return sign(key, id, text, saved), nil
}

// open checks a proof and returns what was pinned with it.
func (g *Gate) open(id, text, proof string) (*Pins, error) {
	saved, err := os.ReadFile(g.recordPath(id))
	var key []byte
	if err == nil {
		key, err = os.ReadFile(g.secret("approval.key"))
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, notApproved("it has no approval on this machine")
	case err != nil:
		return nil, crow.Errorf(crow.Unavailable, "read the approval: %w", err)
	case len(key) != keySize || !hmac.Equal([]byte(proof), []byte(sign(key, id, text, saved))):
		return nil, notApproved("it is not what was approved")
	}
	var r record
	err = json.Unmarshal(saved, &r)
	return r.Pins, err
}

func sign(key []byte, id, text string, saved []byte) string {
	mac := hmac.New(sha256.New, key)
	fmt.Fprintf(mac, "%d:%s%d:%s%s", len(id), id, len(text), text, saved)
	return fmt.Sprintf("%x", mac.Sum(nil))
}

// ensureKey returns the key, and makes one if there is none or it is damaged.
func (g *Gate) ensureKey() ([]byte, error) {
	dir := g.secret("")
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.Chmod(dir, 0o700)); err != nil {
		return nil, err
	}
	lock := flock.New(g.secret("approval.lock"))
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close()
	path := g.secret("approval.key")
	key, err := os.ReadFile(path)
	if len(key) == keySize || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return key, err
	}
	key = make([]byte, keySize)
	rand.Read(key)
	return key, atomicfile.Write(path, bytes.NewReader(key), 0o600)
}

func (g *Gate) secret(name string) string { return filepath.Join(g.config.Home, "secrets", name) }

// recordPath hashes the id, so that any text is a safe one.
func (g *Gate) recordPath(id string) string {
	return g.secret(fmt.Sprintf("approvals/%x", sha256.Sum256([]byte(id))))
}

// Records returns this machine's half of the approvals of these ids, for a
// change that may be undone as a whole by [Gate.PutBack].
func (g *Gate) Records(ids ...string) (map[string][]byte, error) {
	records := map[string][]byte{}
	for _, id := range ids {
		if saved, err := os.ReadFile(g.recordPath(id)); err == nil {
			records[id] = saved
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, crow.Errorf(crow.Unavailable, "read the approval: %w", err)
		}
	}
	return records, nil
}

// PutBack makes the proofs hold again that held when [Gate.Records] was called.
func (g *Gate) PutBack(records map[string][]byte) (err error) {
	for id, saved := range records {
		err = errors.Join(err, atomicfile.Write(g.recordPath(id), bytes.NewReader(saved), 0o600))
	}
	return err
}
