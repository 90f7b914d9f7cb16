package songbook

import (
	"context"
	"encoding/json"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/songbook/chordpro"
)

type transposeInput struct {
	ID        crow.ID `json:"id"`
	TargetKey string  `json:"target_key" max:"10" also:"key"`
}

func (b book) transposeSong(ctx context.Context, in transposeInput) (crow.Result, error) {
	p, err := b.posts.Get(ctx, in.ID)
	if err != nil {
		return crow.Result{}, err
	}
	target, err := parseKey("target_key", in.TargetKey)
	if err != nil {
		return crow.Result{}, err
	}
	if !chordpro.Is(p.Content) {
		return crow.Result{}, crow.Errorf(crow.Invalid, "post #%d is not ChordPro: %s", p.ID, chordProHint)
	}
	moved, err := chordpro.Transpose(p.Content, in.TargetKey)
	if err != nil {
		return crow.Result{}, crow.Errorf(crow.Invalid, "post #%d cannot be transposed: %w", p.ID, err)
	}
	from, to := chordpro.ReadMeta(p.Content).Key, chordpro.ReadMeta(moved).Key
	result := crow.Textf("Transposed from %.20q to %.20q.%s The stored song is unchanged.", from, to,
		crow.FactIf(!chordpro.SameKey(to, target), " That is not "+target+", because a minor song stays minor and a major one major."))
	result.Items, result.Whole = []crow.Item{{ID: p.ID, Facts: []string{p.Title}, Body: moved}}, true
	return result.WithData(map[string]any{"id": p.ID, "key": to, "original_key": from, "content": moved}), nil
}

type diagramInput struct {
	Chord      string `json:"chord" max:"20"`
	Instrument string `json:"instrument,omitempty" enum:"guitar,piano"`
}

// drawChord answers a chord that it cannot draw with a notice, not an error.
func drawChord(_ context.Context, in diagramInput) (crow.Result, error) {
	d, err := chordpro.Draw(in.Chord, chordpro.Instrument(in.Instrument))
	if err != nil {
		return crow.Textf("No diagram: %v.", err), nil
	}
	voicing, err := json.Marshal(d.Voicing)
	return crow.Textf("%s\n\nVoicing: %s", d.SVG, voicing).WithData(map[string]any{"svg": d.SVG, "voicing": d.Voicing}), err
}
