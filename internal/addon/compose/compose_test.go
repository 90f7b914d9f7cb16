package compose_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/internal/addon/compose"
)

func TestRules(t *testing.T) {
	const refused, privileged, consent = "refused", `"privileged"`, `"consent_required"`
	for service, want := range map[string]string{
		`volumes: ["./data:/d", "db:/db", "/etc/localtime:/t:ro", "~/music:/m"]`: "",
		`command: "echo privileged: true /etc:/etc $$HOME"`:                      "",
		`cap_add: [CHOWN]`:                                         "",
		`volumes: ["/:/host:ro"]`:                                  refused,
		`volumes: ["~:/h"]`:                                        refused,
		`volumes: ["${KEYS}:/k"]`:                                  refused,
		`volumes: ["${NONE:-${NIL:-/etc}}/x:/e"]`:                  refused,
		`volumes: ["../other:/o"]`:                                 refused,
		`volumes: ["./link:/k"]`:                                   refused,
		`volumes: [{type: bind, source: /tmp/../etc, target: /e}]`: refused,
		`env_file: ~/crow/.env`:                                    refused,
		`volumes: ["~/docker.sock:/s"]`:                            refused,
		`volumes: ["~/docker.sock:/s:ro"]`:                         consent,
		`build: {context: ., dockerfile: /etc/hosts}`:              refused,
		`build: {context: ., dockerfile: ../../.env}`:              refused,
		`build: {additional_contexts: {a: "/etc/x=y/.."}}`:         refused,
		`build: {additional_contexts: ["a=/etc"]}`:                 refused,
		`build: {cache_to: ["type=local,dest=/etc/x"]}`:            refused,
		`build: {dockerfile: web/Dockerfile, cache_from: [tides]}`: "",
		`privileged: "${SET_BY_DOCKER:+true}"`:                     "cannot check",
		`privileged: "${KEYS:+true}"`:                              privileged,
		`volumes: [".:/app"]`:                                      "add :ro",
		`volumes: ["./manifest.json:/m"]`:                          "add :ro",
		`volumes: [".:/app:ro"]`:                                   "",
		`volumes: ["./app.db:/db"]`:                                "add :ro",
		`volumes: ["./app.db:/db:ro"]`:                             "",
		`privileged: "true"`:                                       privileged,
		`<<: {network_mode: host}`:                                 privileged,
		`cap_add: [cap_sys_admin]`:                                 privileged,
		`extends: {file: b.yml, service: b}`:                       "cannot check",
		"\nvolumes: {v: {driver_opts: {o: bind, device: /etc}}}":   refused,
		"\n---\nservices: {}":                                      "one YAML document",
	} {
		home := t.TempDir()
		bundle := filepath.Join(home, "crow", "bundles", "tides")
		if os.MkdirAll(bundle, 0o700) != nil || os.Mkdir(filepath.Join(home, ".ssh"), 0o700) != nil || os.Symlink(filepath.Join(home, ".ssh"), filepath.Join(bundle, "link")) != nil ||
			os.WriteFile(filepath.Join(bundle, "app.db"), nil, 0o600) != nil ||
			os.WriteFile(filepath.Join(bundle, "c.yml"), []byte("services:\n  web:\n    image: tides\n    "+service), 0o600) != nil {
			t.Fatal("no bundle")
		}
		rules := compose.Rules{Bundle: bundle, Data: filepath.Join(home, "crow", "own"), Home: home, Private: []string{filepath.Join(home, "crow")}, Env: map[string]string{"KEYS": "~/.ssh"}}
		if _, err := compose.Read("c.yml", rules); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", service, err, want)
		}
		rules.Privileged, rules.Consent = true, true
		if _, err := compose.Read("c.yml", rules); (err == nil) != (want == "" || want == privileged || want == consent) {
			t.Errorf("%s, with both flags: got %v", service, err)
		}
	}
}
