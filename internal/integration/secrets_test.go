package integration

import (
	"maps"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/property"
)

func TestSecretsInWords(t *testing.T) {
	for line, want := range map[string]struct {
		rest   string // "" if the line stays as it is
		lifted map[string]string
		secret bool
	}{
		"npx -y a-server@1.2.3 /srv/key --max-tokens 90 --key /etc/a.pem": {},
		"uvx a-server --keyboard uk postgres://ann@db/birds":              {},
		"npx a-server postgres://ann:sesame@db/birds":                     {secret: true},
		"npx a-server --api-key sesame":                                   {secret: true},
		"npx a-server --access-token=sesame":                              {secret: true},
		`npx a-server --config {"apiKey":"sesame"}`:                       {secret: true},
		"npx a-server ghp_0123456789abcdefghij":                           {secret: true},
		"npx mcp-remote https://a.test/mcp?key=sesame":                    {secret: true},
		"npx mcp-remote https://a.test/0a1b2c3d4e5f6a7b8c9d0e1f2a/mcp":    {secret: true},
		"env A_TOKEN=sesame B=2 npx a-server":                             {"npx a-server", map[string]string{"A_TOKEN": "sesame", "B": "2"}, false},
		"docker run -e A_TOKEN=sesame -e HOME=/x image":                   {"docker run -e A_TOKEN -e HOME=/x image", map[string]string{"A_TOKEN": "sesame"}, false},
		"npx mcp-remote https://a.test --header X-Key:sesame": {
			"npx mcp-remote https://a.test --header X-Key:${HEADER_X_KEY}", map[string]string{"HEADER_X_KEY": "sesame"}, false,
		},
	} {
		if want.rest == "" {
			want.rest = line
		}
		env := map[string]string{}
		words := liftSecrets(strings.Fields(line), env)
		if got := strings.Join(words, " "); got != want.rest || !maps.Equal(env, want.lifted) || secretAt(words) >= 0 != want.secret {
			t.Errorf("%s: got %s with %v, and a secret at %d", line, got, env, secretAt(words))
		}
	}
}

func TestAnyNameIsMadeSafe(t *testing.T) {
	safe := regexp.MustCompile(`^[\pL\p{Nd}_][\pL\p{Nd}_.-]*$`)
	property.Check(t, func(t *rapid.T) {
		if name := safeName(rapid.String().Draw(t, "typed")); !safe.MatchString(name) || len(name) > maxName || safeName(name) != name {
			t.Fatalf("got %q, and of that %q", name, safeName(name))
		}
	})
	if safeName("🌊 1") == safeName("🌙 1") || safeName("Cafe\u0301 / 天気") != "Café-天気" {
		t.Errorf("got %s, %s and %s", safeName("🌊 1"), safeName("🌙 1"), safeName("Cafe\u0301 / 天気"))
	}
}

// Moving secrets out of a command leaves a command, and overwrites no value that it has.
func FuzzLiftSecrets(f *testing.F) {
	f.Add("env HAVE=other A_TOKEN=sesame env B=2 docker run -e C_KEY=x image")
	f.Add("npx mcp-remote https://a.test --header X-Key:sesame --header X_Key:other")
	f.Fuzz(func(t *testing.T, line string) {
		typed, env := strings.Split(line, " "), map[string]string{"HAVE": "kept"}
		words := liftSecrets(typed, env)
		if len(words) == 0 || env["HAVE"] != "kept" || strings.Join(typed, " ") != line || secretAt(words) >= len(words) {
			t.Fatalf("%q gave %q with %v", line, words, env)
		}
		for name, value := range env {
			if !match().identifier.MatchString(name) || name != "HAVE" && !strings.Contains(line, value) {
				t.Fatalf("%q gave %s=%q", line, name, value)
			}
		}
	})
}
