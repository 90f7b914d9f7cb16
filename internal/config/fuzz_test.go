package config

import (
	"maps"
	"os"
	"testing"
)

// Saving a setting in any file that parses changes that setting alone, or is refused.
func FuzzEnvFile(f *testing.F) {
	f.Add("# mine\r\nexport A='x y' # why\nKEY=old\nB=\"two\nlines\"\nC= # none\n", `C:\new "$5"`)
	c := &Config{Home: f.TempDir(), getenv: func(string) string { return "" }}
	f.Fuzz(func(t *testing.T, text, value string) {
		if err := os.WriteFile(c.EnvFile(), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		want, err := readEnvFile(c.EnvFile())
		if err != nil {
			return
		}
		if c.Save("KEY", value) == nil {
			want["KEY"] = value
		}
		got, err := readEnvFile(c.EnvFile())
		for _, values := range []map[string]string{got, want} {
			maps.DeleteFunc(values, func(_, value string) bool { return value == "" })
		}
		if err != nil || !maps.Equal(got, want) {
			t.Errorf("got %q (%v), want %q", got, err, want)
		}
	})
}
