package backup

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"filippo.io/age"

	"github.com/crow-mcp/crow"
)

// An origin opens a backup, given "", or else that object of its pool.
type origin func(object string) (io.ReadCloser, error)

func (k *Keeper) origin(ctx context.Context, address, keyFile string) (origin, error) {
	if key, ok := strings.CutPrefix(address, Scheme); ok {
		return k.remoteOrigin(ctx, remotePrefix+key, keyFile)
	}
	info, err := os.Stat(address)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, crow.Errorf(crow.NotFound, "there is no file %s; `crow backup --list` shows the automatic backups", address)
	} else if own, _ := os.Stat(k.DB.Path()); err == nil && (info.IsDir() || os.SameFile(own, info)) {
		return nil, crow.Errorf(crow.Invalid, "%s is not a file that `crow backup` wrote", address)
	}
	return func(object string) (io.ReadCloser, error) {
		if object == "" {
			return os.Open(address)
		}
		return os.Open(filepath.Join(filepath.Dir(realPath(address)), poolName, filepath.Base(object)))
	}, err
}

func (k *Keeper) remoteOrigin(ctx context.Context, key, keyFile string) (origin, error) {
	if keyFile == "" {
		return nil, crow.Errorf(crow.Invalid, "a backup in the object store is encrypted; name the file of its secret key with --key")
	}
	text, err := os.ReadFile(keyFile)
	if err != nil {
		return nil, err
	}
	identities, err := age.ParseIdentities(strings.NewReader(strings.TrimPrefix(string(text), "\uFEFF")))
	if err != nil {
		return nil, crow.Errorf(crow.Invalid, "%s must hold a secret key, which starts with AGE-SECRET-KEY-1", keyFile)
	}
	store, err := k.store()
	return func(object string) (io.ReadCloser, error) {
		wanted := key
		if object != "" {
			wanted = objectKey(path.Dir(key), object)
		}
		sealed, err := store.Get(ctx, wanted)
		if err != nil {
			return nil, err
		}
		plain, err := age.Decrypt(sealed, identities...)
		if err != nil {
			sealed.Close()
			return nil, crow.Errorf(crow.Invalid, "the key in %s does not open the backup: %w", keyFile, err)
		}
		return struct {
			io.Reader
			io.Closer
		}{plain, sealed}, nil
	}, err
}
