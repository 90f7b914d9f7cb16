//go:build unix

package aside

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// holder names another process that has a database open, or returns "". In WAL
// mode, which Node uses, every connection holds a lock on the file until it closes.
func holder(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	lock := unix.Flock_t{Type: unix.F_WRLCK} // of the whole file
	if err := unix.FcntlFlock(file.Fd(), unix.F_GETLK, &lock); err != nil || lock.Type == unix.F_UNLCK {
		return "", err
	} else if lock.Pid <= 0 {
		return "in a container, or on another machine", nil
	}
	return fmt.Sprint("process ", lock.Pid), nil
}
