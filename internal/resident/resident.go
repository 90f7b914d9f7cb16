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

// TrimOnce returns a function whose first call is a [Trim], and gets ready for it in the background.
func TrimOnce() func() {
	go prepare()
	return sync.OnceFunc(Trim)
}

// startLimit is the longest that garbage collection is put off for a start.
const startLimit = 200 * time.Millisecond

// PauseCollector puts off garbage collection until resume is called, or for
// startLimit, since most of what a start allocates stays in use. It acts only
// once in a process.
func PauseCollector() (resume func()) { return paused() }

var paused = sync.OnceValue(func() func() {
	percent := debug.SetGCPercent(-1)
	resume := sync.OnceFunc(func() { debug.SetGCPercent(percent) })
	time.AfterFunc(startLimit, resume)
	return resume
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
