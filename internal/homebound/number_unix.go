//go:build unix

package homebound

import (
	"io/fs"
	"syscall"
)

func fileNumber(info fs.FileInfo) uint64 { return info.Sys().(*syscall.Stat_t).Ino }
