package invites

import (
	"context"
	"encoding/json"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

func (d Door) generateShort(ctx context.Context, _ struct{}) (crow.Result, error) {
	code := wire.NewShortCode()
	secret, err := code.Secret()
	if err != nil {
		return crow.Result{}, err
	}
	invite, err := d.issue(ctx, "", wire.ShortLife)
	if err != nil {
		return crow.Result{}, err
	}
	event, err := secret.LeaveInvite(invite.Code, d.Now())
	if err != nil {
		return crow.Result{}, err
	}
	encoded, err := json.Marshal(event)
	if err != nil {
		return crow.Result{}, err
	}
	invite.Code = string(code)
	return crow.Textf("Tell this code to one person, in private: `%s`\nIt works once, until %s, and you need a relay in common.", code, d.Clock(invite.Expires)).
		WithData(invite), d.Courier.Publish(ctx, encoded)
}

type shortAcceptance struct {
	ShortCode string `json:"short_code" max:"24" also:"code"`
	naming
}

func (d Door) acceptShort(ctx context.Context, in shortAcceptance) (crow.Result, error) {
	code, err := wire.ParseShortCode(in.ShortCode)
	if err != nil {
		return crow.Result{}, err
	}
	secret, err := code.Secret()
	if err != nil {
		return crow.Result{}, err
	}
	if err := d.Courier.Start(ctx); err != nil {
		return crow.Result{}, err
	}
	found, err := d.Courier.EventsBy(ctx, secret.Public())
	if err != nil {
		return crow.Result{}, err
	}
	var events []wire.Event
	for _, encoded := range found {
		if e := (wire.Event{}); json.Unmarshal(encoded, &e) == nil {
			events = append(events, e)
		}
	}
	invite, err := secret.FindInvite(events, d.Now())
	if err != nil {
		return crow.Result{}, err
	}
	return d.accept(ctx, acceptance{invite, in.naming})
}
