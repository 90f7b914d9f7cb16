package catalog

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/params"
)

const (
	confirmName   = "confirm_token"
	confirmLength = 16
	confirmLife   = time.Minute
)

var confirmParam = &params.Param{Fields: []*params.Param{{Name: confirmName, Type: params.String, Max: 100}}}

// A Question is the Data of a Reply that asks for confirmation.
type Question struct {
	Preview string `json:"preview"`
	Token   string `json:"confirm_token"`
}

func (q *Question) reply() Reply {
	return Reply{Data: q, Text: fmt.Sprintf(
		"%s\nNothing has changed yet. To go ahead, repeat the call within a minute with %s: %q", q.Preview, confirmName, q.Token)}
}

// confirm returns nil if the call may run, and otherwise the question to ask.
func (c *Catalog) confirm(ctx context.Context, a *Action, in any, token string) (*Question, error) {
	if a.Preview == nil {
		return nil, nil
	}
	preview, err := a.Preview(ctx, in)
	if err != nil || preview == "" || c.env.Getenv("CROW_SKIP_CONFIRM_GATES") == "1" {
		return nil, err
	}
	call, err := json.Marshal(in)
	if err != nil {
		return nil, err
	}
	proof := func(token string) []byte {
		sum := sha256.Sum256(fmt.Appendf(nil, "%s %q %q %s", a.Name, token, preview, call))
		return sum[:]
	}
	now := c.env.Stamp()
	if token != "" {
		spent, err := crow.Exec(ctx, c.env.DB, "DELETE FROM crow_confirmations WHERE proof = ? AND expires_at >= ?", proof(token), now)
		if err == nil && spent == 0 {
			err = crow.Errorf(crow.Invalid, "%s is wrong, used or expired, or the arguments or the preview have changed. Call without it to get a new one.", confirmName)
		}
		return nil, err
	}
	q := &Question{Preview: clip(preview, crow.Budget-reserve), Token: rand.Text()[:confirmLength]}
	return q, c.env.DB.Write(ctx, func(tx crow.Tx) error {
		if _, err := tx.Exec(ctx, "DELETE FROM crow_confirmations WHERE expires_at < ?", now); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, "INSERT INTO crow_confirmations VALUES (?, ?)", proof(q.Token), now.Add(confirmLife))
		return err
	})
}
