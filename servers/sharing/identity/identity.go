// Package identity keeps the seed of the owner's keys in identity.json, in the
// data folder. The file has the same form as that of Crow for Node, so a copy of
// that one keeps its owner's Crow ID.
package identity

import (
	"bytes"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

// File is the name of the identity's file.
const File = "identity.json"

type stored struct {
	Version   int    `json:"version"`
	CrowID    string `json:"crowId"`
	Ed25519   string `json:"ed25519Pubkey"`
	Secp256k1 string `json:"secp256k1Pubkey"`
	CreatedAt string `json:"createdAt"`
	Seed      string `json:"seed"`
}

// derived maps the text of a file to its *wire.Keys, so that each caller gets
// the same ones, with the conversation keys that they remember.
var derived sync.Map

// Load returns the owner's keys, and first makes them if there are none. Of
// several processes that do so at once, all get the same. It may be called
// inside a transaction. A file that cannot be used is a [crow.Unavailable]
// error, and is never replaced.
func Load(env *crow.Env) (*wire.Keys, error) {
	if keys, err := Existing(env); keys != nil || err != nil {
		return keys, err
	}
	if err := create(env); err != nil {
		return nil, crow.Errorf(crow.Unavailable, "cannot write %s: %w", File, err)
	}
	return Existing(env)
}

// Existing is Load, but returns nil and makes nothing if there is no identity yet.
func Existing(env *crow.Env) (*wire.Keys, error) {
	text, err := os.ReadFile(path(env))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, crow.Errorf(crow.Unavailable, "cannot read %s: %w", File, err)
	}
	if info, err := os.Stat(path(env)); err == nil && info.Mode()&0o077 != 0 { // as a copy from elsewhere may be
		_ = os.Chmod(path(env), 0o600) // some file systems have no modes to set
	}
	if keys, ok := derived.Load(string(text)); ok {
		return keys.(*wire.Keys), nil
	}
	keys, err := parse(text)
	if err != nil {
		return nil, crow.Errorf(crow.Unavailable, "%s in the data folder %w: restore it from a backup, or move it away to start with a new Crow ID", File, err)
	}
	derived.Store(string(text), keys)
	return keys, nil
}

func path(env *crow.Env) string { return filepath.Join(env.DataDir, File) }

// parse's errors quote nothing, since the text is secret.
func parse(text []byte) (*wire.Keys, error) {
	var file struct {
		CrowID, Seed string
		Encrypted    any
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	err := json.Unmarshal(text, &file)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("is not a JSON object in UTF-8 (see line %d)", 1+bytes.Count(text[:syntax.Offset], []byte("\n")))
	} else if err != nil {
		return nil, errors.New("is not a JSON object whose seed and crowId are text")
	}
	if file.Seed == "" && file.Encrypted != nil {
		return nil, errors.New("is locked with a passphrase")
	}
	seed, err := hex.DecodeString(file.Seed)
	if err != nil || len(seed) != wire.SeedSize {
		return nil, errors.New("has no seed of 64 hexadecimal digits")
	}
	keys, err := wire.Derive(seed)
	if err != nil || file.CrowID != "" && file.CrowID != keys.CrowID {
		return nil, errors.New("has a seed that does not give its Crow ID")
	}
	return keys, nil
}

func create(env *crow.Env) error {
	lock := flock.New(path(env) + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	if _, err := os.Lstat(path(env)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	seed := make([]byte, wire.SeedSize)
	rand.Read(seed)
	keys, err := wire.Derive(seed)
	if err != nil {
		return err
	}
	text, err := json.MarshalIndent(stored{
		Version: 1, CrowID: keys.CrowID, Ed25519: keys.Ed25519, Secp256k1: keys.Secp256k1,
		CreatedAt: env.Now().UTC().Format("2006-01-02T15:04:05.000Z"), Seed: hex.EncodeToString(seed),
	}, "", "  ")
	if err != nil {
		return err
	}
	draft, err := os.CreateTemp(env.DataDir, "."+File+".*") // for its owner alone
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(append(text, '\n'))
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path(env))
}
