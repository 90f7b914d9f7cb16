package homebound

import (
	"io/fs"
	"syscall"
)

// fileNumber is the time of creation, which Windows sets anew for a copy.
func fileNumber(info fs.FileInfo) uint64 {
	return uint64(info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds())
}
