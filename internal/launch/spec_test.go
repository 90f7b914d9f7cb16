package launch_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/launch"
	"github.com/crow-mcp/crow/internal/property"
)

func wantError(t *testing.T, err error, kind crow.Kind, text string) {
	t.Helper()
	if crow.KindOf(err) != kind || !strings.Contains(fmt.Sprint(err), text) {
		t.Fatalf("got %q error %v; want %q with %q", crow.KindOf(err), err, kind, text)
	}
}

func TestParseGivesOneForm(t *testing.T) {
	for text, want := range map[string]string{
		` { "envVars": ["A"], "args": ["\u0061", "<é>"], "command": "npx" } `: `{"command":"npx","args":["a","<é>"],"envVars":["A"]}`,
		`{"command":"x","args":[]}`:                      `{"command":"x","args":[]}`,
		`{"command":"` + strings.Repeat("é", 512) + `"}`: `{"command":"` + strings.Repeat("é", 512) + `"}`,
	} {
		if spec, err := launch.Parse(text); err != nil || spec.Text() != want {
			t.Errorf("%s gave %s, %v", text, spec.Text(), err)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, c := range [][2]string{
		{`{"command":"a","env":{"K":"v"}}`, `not "env"`},
		{`{"Command":"a"}`, `not "Command"`},
		{`{"command":"a","command":"b"}`, `"command" twice`},
		{`{"command":"a","comm\u0061nd":"b"}`, `"command" twice`},
		{`{"command":"a","args":"b"}`, `"args" has the wrong type`},
		{`{"command":"a","args":[null]}`, `"args/0" has the wrong type`},
		{`{"command":"a"} {}`, "JSON object"},
		{`{"command":"\ud800"}`, "JSON object"},
		{`["a"]`, "JSON object"},
		{`{}`, "command is required"},
		{`{"command":"a","args":["\u0000"]}`, "NUL"},
		{`{"command":"` + strings.Repeat("a", 513) + `"}`, "512"},
		{`{"command":"a","args":["` + strings.Repeat("a", 1025) + `"]}`, "1024"},
		{`{"command":"a","args":[` + strings.Repeat(`"a",`, 64) + `"a"]}`, "limit is 64"},
		{`{"command":"a","envVars":[` + strings.Repeat(`"a",`, 32) + `"a"]}`, "limit is 32"},
		{`{"command":"a","envVars":["` + strings.Repeat("A", 129) + `"]}`, "128"},
		{`{"command":"a","envVars":["A=b"]}`, "name alone"},
		{`{"command":"a","envVars":["1A"]}`, "name alone"},
		{`{"command":"a","envVars":["A","A"]}`, "twice"},
		{`{"command":"a","command_sha256":"` + strings.Repeat("A", 64) + `"}`, "lowercase"},
		{strings.Repeat(" ", 2<<20), "too long"},
	} {
		_, err := launch.Parse(c[0])
		wantError(t, err, crow.Invalid, c[1])
	}
}

func TestCanonicalTextKeepsEveryArgument(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		args := rapid.SliceOfN(rapid.StringMatching(`[^\x00]{0,20}`), 1, 5).Draw(t, "args")
		text := launch.Spec{Command: "x", Args: args}.Text()
		spec, err := launch.Parse(text)
		if err != nil || spec.Text() != text || strings.Join(spec.Args, "\x00") != strings.Join(args, "\x00") {
			t.Fatalf("%q came back as %q, %v", args, spec.Args, err)
		}
	})
}

func TestShow(t *testing.T) {
	if got, want := launch.Show("a b\\u{1}\n\u202e␣é\xff"), `a␣b\\u{1}\u{a}\u{202e}\u{2423}\u{e9}\x{ff}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	property.Check(t, func(t *rapid.T) {
		shown := launch.Show(string(rapid.SliceOf(rapid.Byte()).Draw(t, "text")))
		if strings.ContainsFunc(shown, func(r rune) bool { return (r <= ' ' || r > '~') && r != '␣' }) {
			t.Fatalf("%q hides a character", shown)
		}
	})
}
