package gateway

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// A running gateway holds a lock on gateways/NAME, which the system frees
// however the process ends. Its address is beside that in NAME.url, because
// Windows lets nobody else read a locked file.
const (
	gatewaysFolder = "gateways"
	addressSuffix  = ".url"
)

// Running returns the base address of a gateway that runs with these
// [Options.Leases] in any process, or "" if there is none.
func Running(leases string) string {
	for _, lock := range announced(leases) {
		if isHeld(lock) {
			if address, _ := os.ReadFile(lock + addressSuffix); len(address) > 0 {
				return string(address)
			}
		}
	}
	return ""
}

// announce makes address known to [Running] until withdraw is called, and
// clears away what killed gateways left.
func announce(leases, address string) (withdraw func(), err error) {
	for _, lock := range announced(leases) {
		if !isHeld(lock) {
			forget(lock)
		}
	}
	lock := flock.New(filepath.Join(leases, gatewaysFolder, rand.Text()))
	if err := os.MkdirAll(filepath.Dir(lock.Path()), 0o700); err != nil {
		return nil, err
	}
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	withdraw = func() {
		_ = lock.Close()
		forget(lock.Path())
	}
	if err := os.WriteFile(lock.Path()+addressSuffix, []byte(address), 0o600); err != nil {
		withdraw()
		return nil, err
	}
	return withdraw, nil
}

// announced returns the locks that have an address.
func announced(leases string) (locks []string) {
	entries, _ := os.ReadDir(filepath.Join(leases, gatewaysFolder)) // it is missing until a gateway has run
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), addressSuffix); ok {
			locks = append(locks, filepath.Join(leases, gatewaysFolder, name))
		}
	}
	return locks
}

// isHeld tries a shared lock, so that those who ask never take each other for a gateway.
func isHeld(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

func forget(lock string) {
	_ = os.Remove(lock + addressSuffix)
	_ = os.Remove(lock)
}
