package auth_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/auth"
)

func create(t *testing.T, tokens *auth.Tokens, name string) string {
	t.Helper()
	secret, err := tokens.Create(t.Context(), name, auth.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return secret
}

func TestSecretIsNeverStored(t *testing.T) {
	c := crowtest.New(t)
	secret := create(t, auth.NewTokens(c.Env), "laptop")
	if !regexp.MustCompile(`^[0-9a-f]{64}$`).MatchString(secret) {
		t.Fatalf("the secret is %q", secret)
	}
	files, _ := filepath.Glob(apptest.Of(c).Config.DBPath + "*")
	var stored []byte
	for _, file := range files {
		data, _ := os.ReadFile(file)
		stored = append(stored, data...)
	}
	if !bytes.Contains(stored, []byte("laptop")) || bytes.Contains(stored, []byte(secret)) {
		t.Error("the database must hold the name and not the secret")
	}
}

func TestChangesByAnotherProcessHoldAtOnce(t *testing.T) {
	c := crowtest.New(t)
	here, there := auth.NewTokens(c.Env), auth.NewTokens(c.Another().Env)
	old := create(t, there, "laptop")
	first, err := here.Verify(t.Context(), old)
	if err != nil || first.Name != "laptop" {
		t.Fatalf("got %v, %v", first, err)
	}
	fresh, err := there.Replace(t.Context(), "laptop", auth.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	if second, err := here.Verify(t.Context(), fresh); err != nil || second.ID == first.ID {
		t.Errorf("the replacement is %v, %v", second, err)
	}
	if err := there.Revoke(t.Context(), "LAPTOP"); err != nil {
		t.Fatal(err)
	}
	for _, secret := range []string{old, fresh, "", "short"} {
		if _, err := here.Verify(t.Context(), secret); !errors.Is(err, auth.ErrUnknownToken) {
			t.Errorf("Verify(%q) = %v", secret, err)
		}
	}
	if err := there.Revoke(t.Context(), "laptop"); crow.KindOf(err) != crow.NotFound {
		t.Errorf("revoking twice: %v", err)
	}
}

func TestNames(t *testing.T) {
	tokens := auth.NewTokens(crowtest.New(t).Env)
	kept := create(t, tokens, "phone")
	for name, want := range map[string]crow.Kind{
		"Zoë's iPad": "", "书房": "", "claude-code@pi": "",
		" Phone ": crow.Conflict,
		"":        crow.Invalid, "  ": crow.Invalid, "two\nlines": crow.Invalid, "\xff": crow.Invalid, strings.Repeat("n", 65): crow.Invalid,
	} {
		if _, err := tokens.Create(t.Context(), name, auth.Limits{}); crow.KindOf(err) != want {
			t.Errorf("Create(%q) = %v, want the kind %q", name, err, want)
		}
	}
	if _, err := tokens.Verify(t.Context(), kept); err != nil {
		t.Errorf("a clash ended the first token: %v", err)
	}
}

func TestLastUseIsWrittenOnceAMinute(t *testing.T) {
	c := crowtest.New(t)
	tokens := auth.NewTokens(c.Env)
	secret := create(t, tokens, "laptop")
	start := c.Env.Stamp()
	for _, step := range []struct{ wait, recorded time.Duration }{{0, 0}, {30 * time.Second, 0}, {30 * time.Second, time.Minute}} {
		c.Advance(step.wait)
		if _, err := tokens.Verify(t.Context(), secret); err != nil {
			t.Fatal(err)
		}
		c.Settle()
		list, err := tokens.List(t.Context())
		if err != nil || len(list) != 1 || list[0].LastUsed != start.Add(step.recorded) {
			t.Errorf("after a further %v: %v, %v", step.wait, list, err)
		}
	}
}

func TestAReplacementKeepsTheLimitsThatItDoesNotSet(t *testing.T) {
	tokens := auth.NewTokens(crowtest.New(t).Env)
	for _, step := range []struct{ given, want auth.Limits }{
		{auth.Limits{Projects: []crow.ID{}}, auth.Limits{Projects: []crow.ID{}}},
		{auth.Limits{ReadOnly: true}, auth.Limits{ReadOnly: true, Projects: []crow.ID{}}},
		{auth.Limits{Only: []string{"memory"}, Projects: []crow.ID{3}}, auth.Limits{ReadOnly: true, Only: []string{"memory"}, Projects: []crow.ID{3}}},
		{auth.Limits{}, auth.Limits{ReadOnly: true, Only: []string{"memory"}, Projects: []crow.ID{3}}},
	} {
		secret, err := tokens.Replace(t.Context(), "bot", step.given)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := tokens.Verify(t.Context(), secret); err != nil || !reflect.DeepEqual(got.Limits, step.want) {
			t.Errorf("given %+v: got %+v, %v", step.given, got.Limits, err)
		}
	}
}

// BenchmarkVerify measures what each request to the gateway pays for its token.
func BenchmarkVerify(b *testing.B) {
	tokens := auth.NewTokens(crowtest.New(b).Env)
	secret, err := tokens.Create(b.Context(), "laptop", auth.Limits{})
	for b.ReportAllocs(); err == nil && b.Loop(); {
		_, err = tokens.Verify(context.Background(), secret)
	}
	if err != nil {
		b.Fatal(err)
	}
}
