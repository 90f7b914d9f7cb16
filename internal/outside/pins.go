package outside

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/launch"
)

// pins are what a server's tools said when the owner agreed to them, and what
// they say now. The zero value, which stands in for pins whose seal is missing
// or broken, agrees to no tool.
type pins struct {
	// Of is the digest of what was approved.
	Of string
	// Open is set from the approval to the first start, which pins whatever it sees.
	Open   bool
	Pinned []crow.OutsideTool
	// Seen is the latest list, or nil if that is Pinned.
	Seen []crow.OutsideTool
	// Banner says that the server has been seen to print other text as it starts, and yet to work.
	Banner bool
}

// Changes are the tools that are withheld.
type Changes struct {
	// Digest names them, for Accept.
	Digest string
	Tools  []Change
}

// A Change is a tool as it was pinned, if it was, and as its server now describes it.
type Change struct {
	Old *crow.OutsideTool
	New crow.OutsideTool
}

func (p pins) seen() []crow.OutsideTool {
	if p.Seen == nil {
		return p.Pinned
	}
	return p.Seen
}

// compare sorts the tools that were seen into those that can be called and those that cannot.
func (p pins) compare() (usable []crow.OutsideTool, withheld []Change) {
	if p.Seen == nil {
		return p.Pinned, nil
	}
	pinned := map[string]*crow.OutsideTool{}
	for i, tool := range p.Pinned {
		pinned[tool.Name] = &p.Pinned[i]
	}
	for _, tool := range p.Seen {
		if old := pinned[tool.Name]; old != nil && sameTool(*old, tool) {
			usable = append(usable, *old)
		} else {
			withheld = append(withheld, Change{Old: old, New: tool})
		}
	}
	return usable, withheld
}

// sealed are pins as they are stored.
type sealed struct {
	Seal  string `json:"seal"`
	Proof string `json:"proof"`
	Pins  string `json:"pins"`
}

func readSealed(ctx context.Context, q crow.Querier, name string) ([]sealed, error) {
	return crow.All[sealed](ctx, q, "SELECT seal, proof, pins FROM outside_tools WHERE server = ?", name)
}

func putSealed(ctx context.Context, tx crow.Tx, name string, usable, withheld int, s sealed) error {
	_, err := tx.Exec(ctx, "REPLACE INTO outside_tools VALUES (?, ?, ?, ?, ?, ?)", name, usable, withheld, s.Seal, s.Proof, s.Pins)
	return err
}

func (r *Registry) readPins(ctx context.Context, q crow.Querier, name string) (p pins, err error) {
	// Another process may replace the seal between the read and the check: hence a second try.
	for range 2 {
		rows, err := readSealed(ctx, q, name)
		if len(rows) == 0 {
			return p, err
		}
		if err = r.Gate.Verify(rows[0].Seal, name+" "+rows[0].Pins, rows[0].Proof); err == nil {
			err = json.Unmarshal([]byte(rows[0].Pins), &p)
		}
		if !errors.Is(err, launch.ErrNotApproved) {
			return p, err
		}
	}
	return p, nil
}

// repin has change rewrite a server's pins, within one transaction. Each
// version gets a seal of its own, so the one before holds until this one is stored.
func (r *Registry) repin(ctx context.Context, name string, change func(tx crow.Tx, p *pins) error) error {
	seal, spent := name+"/tools/"+rand.Text(), ""
	err := r.env.DB.Write(ctx, func(tx crow.Tx) error {
		p, err := r.readPins(ctx, tx, name)
		if err != nil {
			return err
		}
		if err := change(tx, &p); err != nil {
			return err
		}
		w, err := readRow(ctx, tx, name)
		if err != nil {
			return err
		}
		spent = w.Seal
		text := encode(p)
		proof, err := r.Gate.Seal(seal, name+" "+text)
		if err != nil {
			return err
		}
		usable, withheld := p.compare()
		return putSealed(ctx, tx, name, len(usable), len(withheld), sealed{seal, proof, text})
	})
	if err != nil {
		spent = seal
	}
	return errors.Join(err, r.Gate.Withdraw(spent))
}

// saw stores the list that a server gave while w was its approval.
func (r *Registry) saw(ctx context.Context, w row, tools []crow.OutsideTool, banner bool) error {
	e, err := r.server(ctx, w.Name)
	if err != nil || !e.pins.Open && (e.pins.Banner || !banner) && slices.EqualFunc(e.pins.seen(), tools, sameTool) {
		return err
	}
	return r.repin(ctx, w.Name, func(tx crow.Tx, p *pins) error {
		if now, err := readRow(ctx, tx, w.Name); err != nil {
			return err
		} else if now.Proof != w.Proof {
			return errWithdrawn
		}
		if p.Banner = p.Banner || banner; p.Open {
			p.Open, p.Pinned = false, tools
		} else {
			p.Seen = tools
		}
		return nil
	})
}

func (p pins) changes() Changes {
	_, withheld := p.compare()
	return Changes{Digest: digestOf(withheld), Tools: withheld}
}

// Changes returns the withheld tools.
func (r *Registry) Changes(ctx context.Context, name string) (Changes, error) {
	e, err := r.entry(ctx, name)
	if err != nil || !e.approved {
		return Changes{}, err
	}
	return e.pins.changes(), nil
}

// Accept pins the Changes that digest names. If they are no longer the ones, it is a [crow.Conflict].
func (r *Registry) Accept(ctx context.Context, name, digest string) error {
	if _, err := r.server(ctx, name); err != nil {
		return err
	}
	return r.repin(ctx, name, func(_ crow.Tx, p *pins) error {
		if p.changes().Digest != digest {
			return crow.Errorf(crow.Conflict, "the tools of %s have changed again since they were shown; look at them again", name)
		}
		p.Pinned, p.Seen = p.seen(), nil
		return nil
	})
}
