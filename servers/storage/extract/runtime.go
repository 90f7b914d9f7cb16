package extract

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/tetratelabs/wazero"
)

// roomToCompile is the least memory on which PDFium is compiled. Its largest
// function alone takes the compiler 250 MB, whatever the collector does.
const roomToCompile = 768 << 20

// runtimeConfig compiles PDFium where there is room. Elsewhere it is
// interpreted, in half of the memory and many times as slowly.
func runtimeConfig() wazero.RuntimeConfig {
	if memoryAllowed() < roomToCompile {
		return wazero.NewRuntimeConfigInterpreter()
	}
	return wazero.NewRuntimeConfig()
}

// memoryAllowed returns GOMEMLIMIT or, on Linux, the machine's memory if that is less.
func memoryAllowed() int64 {
	limit := debug.SetMemoryLimit(-1)
	info, _ := os.ReadFile("/proc/meminfo") // other systems run on no machine so small
	var kilobytes int64
	if _, err := fmt.Sscanf(string(info), "MemTotal: %d kB", &kilobytes); err != nil {
		return limit
	}
	return min(limit, kilobytes<<10)
}

// compiledCode keeps PDFium's machine code in the user's cache folder, since
// compiling it takes seconds. Without such a folder, each PDF waits for that.
func compiledCode() (cache wazero.CompilationCache, dir string) {
	if dir, err := os.UserCacheDir(); err == nil {
		dir = filepath.Join(dir, "crow", "pdf")
		if cache, err := wazero.NewCompilationCacheWithDir(dir); err == nil {
			return cache, dir
		}
	}
	return wazero.NewCompilationCache(), ""
}
