package compose

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// With every "$" doubled, any text comes back as it was.
func FuzzInterpolate(f *testing.F) {
	f.Add("$A ${B:-${A:+x}} ${C-$$} ${A:?unset} $")
	f.Fuzz(func(t *testing.T, text string) {
		env := map[string]string{"A": "${A}", "B": ""}
		if filled, err := interpolate(text, env); err == nil && len(filled) > 2*len(text) {
			t.Errorf("it grew to %q", filled)
		}
		if got, err := interpolate(strings.ReplaceAll(text, "$", "$$"), env); got != text && strings.Count(text, "${") <= maxReferences {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

// A file that passes without privileges passes with them.
func FuzzRead(f *testing.F) {
	f.Add("x: &x {cap_add: [CHOWN]}\nservices:\n  web:\n    <<: *x\n    build: {context: .}\n    ports: [\"80:80\"]\n" +
		"    volumes: [\"./d:/d\", {type: bind, source: \"${D:-./e}\"}]\nvolumes: {v: {}}")
	bundle := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(filepath.Join(bundle, "c.yml"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		rules := Rules{Bundle: bundle, Data: filepath.Join(bundle, "own"), Home: filepath.Join(bundle, "home")}
		_, plain := Read("c.yml", rules)
		rules.Privileged, rules.Consent = true, true
		if _, err := Read("c.yml", rules); plain == nil && err != nil {
			t.Error(err)
		}
	})
}
