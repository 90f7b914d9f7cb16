package auth_test

import (
	"errors"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/auth"
	"github.com/crow-mcp/crow/internal/property"
)

// A client holds a consent.
type client struct {
	*crowtest.Crow
	t      interface{ Fatalf(string, ...any) }
	tokens *auth.Tokens
}

func (c client) consent() (pair auth.Pair) {
	if err := c.Env.DB.Write(c.Context(), func(tx crow.Tx) (err error) {
		pair, err = c.tokens.Consent(c.Context(), tx, auth.Token{Name: "App", Client: "id"})
		return err
	}); err != nil {
		c.t.Fatalf("consent: %v", err)
	}
	return pair
}

func (c client) refresh(pair auth.Pair, want error) auth.Pair {
	next, err := c.tokens.Refresh(c.Context(), pair.Refresh)
	if !errors.Is(err, want) {
		c.t.Fatalf("refresh: got %v, want %v", err, want)
	}
	return next
}

func (c client) use(pair auth.Pair, want error) {
	if _, err := c.tokens.Verify(c.Context(), pair.Access); !errors.Is(err, want) {
		c.t.Fatalf("use: got %v, want %v", err, want)
	}
	c.Settle()
}

func TestRefresh(t *testing.T) {
	for name, story := range map[string]func(c client, first, second auth.Pair){
		"a lost answer is asked for again, days later": func(c client, first, _ auth.Pair) {
			c.use(first, nil)
			c.Advance(72 * time.Hour)
			c.use(c.refresh(c.refresh(first, nil), nil), nil)
		},
		"two processes refresh at once": func(c client, first, second auth.Pair) {
			c.use(second, nil)
			c.use(c.refresh(first, nil), nil)
			c.use(second, nil)
		},
		"a slow request is overtaken by two refreshes": func(c client, first, second auth.Pair) {
			c.use(c.refresh(second, nil), nil)
			c.use(c.refresh(c.refresh(first, nil), nil), nil)
		},
		"a token returns after its successor was used": func(c client, first, second auth.Pair) {
			c.use(first, nil)
			c.use(second, nil)
			c.Advance(time.Minute)
			c.refresh(first, auth.ErrReused)
			c.use(second, auth.ErrUnknownToken)
			c.refresh(second, auth.ErrUnknownToken)
		},
		"two holders part ways": func(c client, first, second auth.Pair) {
			copied := c.refresh(first, nil)
			c.use(c.refresh(copied, nil), nil)
			c.Advance(time.Minute)
			c.refresh(second, auth.ErrReused)
		},
		"a token returns long after its hash was dropped": func(c client, first, latest auth.Pair) {
			for range 40 {
				latest = c.refresh(latest, nil)
			}
			c.refresh(first, auth.ErrReused)
			c.use(latest, auth.ErrUnknownToken)
		},
		"a consent lapses": func(c client, _, second auth.Pair) {
			c.Advance(89 * 24 * time.Hour)
			c.use(second, auth.ErrExpired)
			third := c.refresh(second, nil)
			c.Advance(90 * 24 * time.Hour)
			c.refresh(third, auth.ErrUnknownToken)
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := client{Crow: crowtest.New(t), t: t}
			c.tokens = auth.NewTokens(c.Env)
			first := c.consent()
			story(c, first, c.refresh(first, nil))
		})
	}
}

func TestAClientThatLosesAnswersIsNeverLockedOut(t *testing.T) {
	c := client{Crow: crowtest.New(t), t: t}
	c.tokens = auth.NewTokens(c.Env)
	property.Check(t, func(t *rapid.T) {
		c.t = t
		held, since := c.consent(), c.Env.Now()
		for _, step := range rapid.SliceOfN(rapid.SampledFrom([]string{"refresh", "lose", "use", "wait"}), 1, 10).Draw(t, "steps") {
			switch {
			case step == "refresh":
				held, since = c.refresh(held, nil), c.Env.Now()
			case step == "lose":
				c.refresh(held, nil)
			case step == "wait":
				c.Advance(25 * time.Minute)
			case c.Env.Now().Sub(since) < auth.AccessLifetime:
				c.use(held, nil)
			}
		}
		if err := c.tokens.End(c.Context(), c.refresh(held, nil).Consent); err != nil {
			t.Fatal(err)
		}
	})
}

func TestAClientThatRetriesOftenKeepsItsToken(t *testing.T) {
	c := client{Crow: crowtest.New(t), t: t}
	c.tokens = auth.NewTokens(c.Env)
	held := c.consent()
	for range 50 {
		c.refresh(held, nil)
	}
	c.use(c.refresh(held, nil), nil)
}
