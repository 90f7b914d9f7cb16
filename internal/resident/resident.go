// Package resident keeps an idle process small.
//
// Starting touches a page here and there all over the binary, for packages that
// the process may never use again, and the kernel maps their neighbours too.
// Most of what an idle Crow holds is such pages.
package resident

import (
	"context"
	"runtime/debug"
	"sync"
	"time"
)

// Trim unmaps the pages of the binary that the process has not written to. They
// stay in the system's file cache, which may now reclaim them first, and come
// back when they are used. It does nothing on systems other than Linux.
func Trim() { trim() }

// startLimit is the longest that garbage collection is put off for a start.
const startLimit = 200 * time.Millisecond

// Starting puts off garbage collection, since most of what a start allocates
// stays in use, and gets ready for a [Trim]. The function that it returns ends
// the start and trims. Each acts only once in a process.
func Starting() (started func()) { return starting() }

var starting = sync.OnceValue(func() func() {
	percent := debug.SetGCPercent(-1)
	collect := sync.OnceFunc(func() { debug.SetGCPercent(percent) })
	time.AfterFunc(startLimit, collect)
	go prepare()
	return sync.OnceFunc(func() {
		collect()
		Trim()
	})
})

// TrimOften calls [Trim] once the background jobs have had their first run,
// and then each minute, until ctx ends.
func TrimOften(ctx context.Context) {
	for pause := time.Second; ; pause = time.Minute {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
			Trim()
		}
	}
}
