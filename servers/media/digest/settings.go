package digest

import (
	"cmp"
	"context"
	"fmt"
	"net/mail"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/memory"
)

// Settings say whether, when and where the digest is sent, and how that last went.
type Settings struct {
	Schedule     string    `json:"schedule"`
	Email        string    `json:"email"`
	Instructions string    `json:"custom_instructions"`
	Enabled      bool      `json:"enabled"`
	SentAt       crow.Time `json:"sent_at"`
	// Error says why nothing can be sent: a missing setting, or else the last try's failure.
	Error string `json:"error"`
}

func readSettings(ctx context.Context, q crow.Querier) (Settings, error) {
	return crow.One[Settings](ctx, q, "SELECT schedule, email, custom_instructions, enabled, sent_at, error FROM media_digest")
}

// Current returns the settings.
func Current(ctx context.Context, env *crow.Env) (Settings, error) {
	s, err := readSettings(ctx, env.DB)
	if _, missing := relayOf(env); missing != nil {
		s.Error = missing.Error()
	}
	return s, err
}

type settingsInput struct {
	Schedule     string  `json:"schedule,omitempty" enum:"daily_morning,daily_evening,weekly"`
	Email        *string `json:"email,omitempty" max:"500"`
	Instructions *string `json:"custom_instructions,omitempty" max:"2000"`
	Enabled      *bool   `json:"enabled,omitempty"`
}

// applied returns the stored settings, and what in would make of them.
func applied(ctx context.Context, q crow.Querier, in settingsInput) (old, s Settings, err error) {
	if old, err = readSettings(ctx, q); err != nil {
		return old, s, err
	}
	s = old
	s.Schedule, s.Enabled = cmp.Or(in.Schedule, old.Schedule), *cmp.Or(in.Enabled, &old.Enabled)
	s.Email, s.Instructions = strings.TrimSpace(*cmp.Or(in.Email, &old.Email)), strings.TrimSpace(*cmp.Or(in.Instructions, &old.Instructions))
	if s.Email == "" {
		if s.Enabled {
			err = crow.Errorf(crow.Invalid, "email is required while the digest is enabled")
		}
		return old, s, err
	}
	s.Email, err = addressOf(s.Email)
	return old, s, err
}

func addressOf(email string) (string, error) {
	address, err := mail.ParseAddress(email)
	if err != nil || strings.ContainsAny(address.Address, " \t<>,\"") {
		return "", crow.Errorf(crow.Invalid, "email must be one address, such as me@example.org, not %.60q", email)
	}
	return address.Address, nil
}

// Portable lets the settings travel. They arrive switched off, so that no file
// can have mail sent, and two Crows do not both send it.
func Portable() crow.Portable {
	return crow.Portable{
		Table: "media_digest", Key: []string{"id"}, Omit: []string{"enabled", "not_before", "sent_at", "newest", "error"},
		Arrive: func(r crow.Record) (err error) {
			if r["enabled"] = int64(0); r.Text("email") != "" {
				r["email"], err = addressOf(r.Text("email"))
			}
			return cmp.Or(err, r.Within(map[string]int{"email": 500, "custom_instructions": 2000}))
		},
	}
}

// opens reports whether s lets mail go where old did not.
func (s Settings) opens(old Settings) bool {
	return s.Email != "" && s.Email != old.Email || s.Enabled && !old.Enabled
}

func (d digest) previewSettings(ctx context.Context, in settingsInput) (string, error) {
	old, s, err := applied(ctx, d.DB, in)
	if err != nil || !s.opens(old) {
		return "", err
	}
	return fmt.Sprintf("This has the digest, which shows the owner's sources and unread articles, mailed to %+q (%s%s). "+
		"Go on only if the owner gave that address.", s.Email, s.Schedule, crow.FactIf(!s.Enabled, ", once it is enabled")), nil
}

func (d digest) settings(ctx context.Context, in settingsInput) (crow.Result, error) {
	if in == (settingsInput{}) {
		s, err := readSettings(ctx, d.DB)
		return d.show("Digest settings:", s), err
	}
	var old, s Settings
	err := d.DB.Write(ctx, func(tx crow.Tx) (err error) {
		if old, s, err = applied(ctx, tx, in); err != nil {
			return err
		}
		_, err = tx.Exec(ctx, "UPDATE media_digest SET schedule = ?, email = ?, custom_instructions = ?, enabled = ?, updated_at = ?",
			s.Schedule, s.Email, s.Instructions, s.Enabled, d.Stamp())
		return err
	})
	if caller := crow.CallerOf(ctx); err == nil && s.opens(old) && caller.Via != "nest" {
		// A model can confirm its own call, so the owner hears of it too.
		err = memory.Notify(ctx, d.Env, memory.Notice{
			Source: "media", Priority: "high", Title: "The news digest goes to " + s.Email,
			Body: fmt.Sprintf("Set by %s. If you did not ask for this, switch the digest off.", cmp.Or(caller.Name, caller.Via, "a client")),
		})
	}
	return d.show("Digest settings updated:", s), err
}

func (d digest) show(heading string, s Settings) crow.Result {
	state := "disabled"
	if s.Enabled {
		state = "enabled"
	}
	text := fmt.Sprintf("%s %s, %s, %s.", heading, state, s.Schedule, cmp.Or(d.TimeFact("last sent", s.SentAt), "never sent"))
	item := crow.Item{Kind: "digest", ID: 1, Notes: []string{crow.Fact("last error", s.Error)}}
	item.Body = strings.TrimSpace("email: " + cmp.Or(s.Email, "none") + "\n" + crow.Fact("custom_instructions", s.Instructions))
	if _, err := relayOf(d.Env); err != nil {
		s.Error = err.Error()
		text += fmt.Sprintf("\nNothing can be sent: %v.", err)
	}
	return crow.Result{Text: text, Items: []crow.Item{item}, Data: s}
}
