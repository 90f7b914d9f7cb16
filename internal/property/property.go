// Package property runs property tests from a fixed seed, so that a run does not
// fail by chance. RAPID_SEED=0 or -rapid.seed=0 tries a new seed each time.
package property

import (
	"flag"
	"os"
	"testing"

	"pgregory.net/rapid"
)

func init() {
	if os.Getenv("RAPID_SEED") == "" {
		_ = flag.Set("rapid.seed", "1") // rapid has declared it, and the command line is read later
	}
}

// Check is [rapid.Check].
func Check(t testing.TB, holds func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, holds)
}
