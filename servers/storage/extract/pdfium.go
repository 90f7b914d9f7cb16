package extract

import (
	"context"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/edsrzf/mmap-go"
	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	pdfMemory = 192 << 20
	// pdfGarbage is the collector's percentage while a PDF is read, so that the engine's large heap does not double.
	pdfGarbage = 20
	wasmPage   = 64 << 10
)

// pdfTurn is held by the one PDF that is being read.
var pdfTurn = make(chan struct{}, 1)

// withPDFium lends out Chromium's PDF engine, built for WebAssembly. It sees no
// files and no network, has pdfMemory at most, and is stopped when ctx ends or
// after limit. Nothing of it stays in memory afterwards.
func withPDFium(ctx context.Context, limit time.Duration, use func(pdfium.Pdfium) error) error {
	select {
	case pdfTurn <- struct{}{}:
		defer func() { <-pdfTurn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	defer debug.FreeOSMemory()
	defer debug.SetGCPercent(debug.SetGCPercent(pdfGarbage))
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	region, err := mmap.MapRegion(nil, pdfMemory, mmap.RDWR, mmap.ANON, 0)
	if err != nil {
		return crow.Errorf(crow.Unavailable, "no memory to read a PDF: %w", err)
	}
	defer region.Unmap() //nolint:errcheck // It fails only for what is not mapped.
	ctx = experimental.WithMemoryAllocator(ctx, fixedMemory(region))

	cache, dir := compiledCode()
	defer cache.Close(ctx)
	pool, err := webassembly.Init(webassembly.Config{
		Context: ctx, MaxTotal: 1, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		RuntimeConfig: runtimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithCompilationCache(cache).WithDebugInfoEnabled(false).
			WithMemoryLimitPages(pdfMemory / wasmPage).WithCloseOnContextDone(true),
	})
	if err != nil {
		return crow.Errorf(crow.Unavailable, "cannot start the PDF reader (%w); its cache %q is safe to delete", err, dir)
	}
	defer pool.Close()
	engine, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return fmt.Errorf("start the PDF reader: %w", err)
	}
	clock := time.AfterFunc(limit, stop)
	err = use(engine)
	if !clock.Stop() {
		return crow.Errorf(crow.Invalid, "the PDF takes more than %.0f seconds to read; split it", limit.Seconds())
	}
	return err
}

// A fixedMemory grows in place, where Go's heap would hold several copies of it.
// Only the pages that are used take up room.
type fixedMemory []byte

func (m fixedMemory) Allocate(_, _ uint64) experimental.LinearMemory { return m }
func (m fixedMemory) Reallocate(size uint64) []byte                  { return m[:size] }
func (fixedMemory) Free()                                            {}
