package e2e

import (
	"os"
	"os/exec"
	"testing"

	"github.com/crow-mcp/crow/e2e/harness"
)

// TestKernelsOnARM runs the tests of the numeric packages under QEMU, on the
// processors of a Raspberry Pi 4, which takes the NEON assembly, and of a 32-bit
// Raspberry Pi 2, which takes the portable code.
func TestKernelsOnARM(t *testing.T) {
	for arch, emulator := range map[string]string{
		"arm64": "qemu-aarch64 -cpu cortex-a72",
		"arm":   "qemu-arm -cpu cortex-a7",
	} {
		t.Run(arch, func(t *testing.T) {
			// QEMU delivers SIGBUS without its address, so Go takes it for a nil pointer.
			const nativeOnly = "TestEmbedSurvivesAFileCutShort"
			cmd := exec.CommandContext(t.Context(), "go", "test", "-count=1", "-vet=off", "-v", "-exec", emulator, "-skip", nativeOnly,
				"./internal/embed/kernel", "./internal/embed/bert", "./internal/embed/weights")
			cmd.Dir = ".."
			cmd.Env = append(os.Environ(), "GOARCH="+arch, "CGO_ENABLED=0")
			output, err := cmd.CombinedOutput()
			if err != nil {
				t.Fatalf("go test under %s (from Debian's qemu-user): %v\n%s", emulator, err, output)
			}
			harness.Contains(t, string(output), "--- PASS: TestMul", "--- PASS: TestEmbedMatchesTheDefinition")
		})
	}
}
