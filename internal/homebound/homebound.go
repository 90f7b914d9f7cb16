// Package homebound keeps a value that must belong to one home on one machine,
// even if the owner copies the home.
//
//	id, err := homebound.Value(filepath.Join(dir, "id"), rand.Text)
package homebound

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/gofrs/flock"

	"github.com/crow-mcp/crow/internal/atomicfile"
)

// Value returns the line in the file at path. If there is none, or the file is
// a copy of one elsewhere, it first writes the one that fresh returns. Processes
// that ask at once get the same. It keeps path.place and path.lock beside the file.
func Value(path string, fresh func() string) (string, error) {
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	var was place
	noted, err := read(path + ".place")
	if err != nil {
		return "", err
	}
	_ = json.Unmarshal(noted, &was) // a value that came without its place is a copy
	value, now, err := look(path)
	if err == nil && (value == "" || !now.continues(was)) {
		if err = atomicfile.Write(path, strings.NewReader(fresh()+"\n"), 0o600); err == nil {
			value, now, err = look(path)
		}
	}
	if err == nil && now != was {
		noted, _ = json.Marshal(now) // strings and numbers always encode
		err = atomicfile.Write(path+".place", bytes.NewReader(noted), 0o600)
	}
	return value, err
}

// A place says where a value is.
type place struct {
	// Sum is the value's SHA-256.
	Sum string `json:"sum"`
	// File is what the disk calls the file. A move keeps that, and a copy does not.
	File uint64 `json:"file"`
	Host string `json:"host"`
	Path string `json:"path"`
	// System is the id of a Linux installation, if it has one.
	System string `json:"system"`
}

// continues reports whether a value is still the one that was, and no copy of it.
// A moved home, a renamed host and a new container have the same file. Files
// that were put back, or that their disk numbers anew, have the same host and path.
func (now place) continues(was place) bool {
	sameSystem := now.System == was.System || now.System == "" || was.System == ""
	return now.Sum == was.Sum && sameSystem && (now.File == was.File || now.Host == was.Host && now.Path == was.Path)
}

// look returns the value at path, if any, and its place.
func look(path string) (value string, at place, err error) {
	text, err := read(path)
	if value = strings.TrimSpace(string(text)); err != nil || value == "" {
		return "", at, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", at, err
	}
	host, _ := os.Hostname() // the other marks do without these two
	system, _ := os.ReadFile("/etc/machine-id")
	return value, place{
		Sum: fmt.Sprintf("%x", sha256.Sum256([]byte(value))), File: fileNumber(info), Host: host, Path: path, System: strings.TrimSpace(string(system)),
	}, nil
}

// read returns nothing for a file that is not there.
func read(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return text, err
}
