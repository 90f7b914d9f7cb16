package backup

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"filippo.io/age"

	"github.com/crow-mcp/crow"
)

const (
	// RecipientSetting holds the public keys to which backups are encrypted. Without it none is sent.
	RecipientSetting = "CROW_BACKUP_RECIPIENT"
	// Scheme starts the address of a backup in the object store.
	Scheme       = "s3:"
	remotePrefix = "crow-backups/"
)

// A Store is an object store. An object appears only once it is whole.
type Store interface {
	Put(ctx context.Context, key string, r io.Reader) (int64, error)
	Get(ctx context.Context, key string) (io.ReadCloser, error)
	Delete(ctx context.Context, key string) error
	Keys(ctx context.Context, prefix string) ([]string, error)
}

func (k *Keeper) store() (Store, error) {
	if k.Remote == nil {
		return nil, crow.Errorf(crow.Unavailable, "this program has no object store")
	}
	return k.Remote()
}

// NewKey writes an age identity to a new file, and returns its public key.
func NewKey(path string) (string, error) {
	key, err := age.GenerateX25519Identity()
	if err != nil {
		return "", err
	}
	public := key.Recipient().String()
	return public, create(path, strings.NewReader(fmt.Sprintf("# public key: %s\n%s\n", public, key)), 0o600)
}

// ListRemote returns the backups in the object store, of every machine, the oldest first.
func (k *Keeper) ListRemote(ctx context.Context) (all []Kept, err error) {
	store, err := k.store()
	if err != nil {
		return nil, err
	}
	keys, err := store.Keys(ctx, remotePrefix)
	for _, key := range keys {
		if kept, ok := keptAt(Scheme + strings.TrimPrefix(key, remotePrefix)); ok {
			all = append(all, kept)
		}
	}
	slices.SortFunc(all, func(a, b Kept) int { return a.Taken.Compare(b.Taken) })
	return all, err
}

// objectKey hides an object's name, which tells of its content.
func objectKey(folder, object string) string {
	return path.Join(folder, poolName, fmt.Sprintf("%x", sha256.Sum256([]byte(object))))
}

// remoteFolder returns this home's own, so that it never prunes another's backups, even as a copy of that one.
func (t *turn) remoteFolder() (string, error) {
	id, err := crow.HomeValue(filepath.Join(t.Folder(), "remote-id"), func() string { return strings.ToLower(rand.Text()[:10]) })
	return remotePrefix + id, err
}

// send makes the object store hold what the daily backups here do, and returns
// the newest one's address there. Without a recipient it does nothing.
func (t *turn) send(ctx context.Context) (address string, err error) {
	keys := strings.Fields(strings.ReplaceAll(t.Config.Getenv(RecipientSetting), ",", " "))
	if len(keys) == 0 {
		return "", nil
	}
	recipients, err := age.ParseRecipients(strings.NewReader(strings.Join(keys, "\n")))
	if err != nil { // not quoted, since it may be the secret key
		return "", crow.Errorf(crow.Invalid, "%s must hold public keys, which start with age1", RecipientSetting)
	}
	store, err := t.store()
	if err != nil {
		return "", err
	}
	home, err := t.remoteFolder()
	if err != nil {
		return "", err
	}
	// New keys get a new folder, since they open none of the objects that are there.
	folder := fmt.Sprintf("%s/%.4x", home, sha256.Sum256([]byte(strings.Join(keys, " "))))
	uploads, err := t.uploads(folder)
	if err != nil || len(uploads) == 0 {
		return "", err
	}
	there, err := store.Keys(ctx, home+"/")
	if err != nil {
		return "", err
	}
	slices.Sort(there)
	wanted := map[string]bool{}
	for _, u := range uploads {
		if _, sent := slices.BinarySearch(there, u.key); !sent && !wanted[u.key] {
			if err := u.run(ctx, store, recipients); err != nil {
				return "", err
			}
		}
		wanted[u.key] = true
	}
	for _, key := range there {
		if !wanted[key] {
			err = errors.Join(err, store.Delete(ctx, key))
		}
	}
	return Scheme + strings.TrimPrefix(uploads[len(uploads)-1].key, remotePrefix), err
}

// An upload is a file here and its key in the object store.
type upload struct{ path, key string }

// uploads lists the daily backups, each after the objects that it needs.
func (t *turn) uploads(folder string) (uploads []upload, err error) {
	all, err := t.List()
	for _, kept := range all {
		if kept.Occasion != daily {
			continue
		}
		objects, err := objectsOf(kept.Address)
		if err != nil {
			return nil, err
		}
		for object := range objects {
			uploads = append(uploads, upload{filepath.Join(t.pool.dir, filepath.Base(object)), objectKey(folder, object)})
		}
		uploads = append(uploads, upload{kept.Address, path.Join(folder, filepath.Base(kept.Address))})
	}
	return uploads, err
}

func (u upload) run(ctx context.Context, store Store, recipients []age.Recipient) error {
	file, err := os.Open(u.path)
	if err != nil {
		return err
	}
	defer file.Close()
	sealed, pipe := io.Pipe()
	defer sealed.Close()
	go func() {
		plain, err := age.Encrypt(pipe, recipients...)
		if err == nil {
			if _, err = io.Copy(plain, file); err == nil {
				err = plain.Close()
			}
		}
		pipe.CloseWithError(err)
	}()
	_, err = store.Put(ctx, u.key, sealed)
	return err
}
