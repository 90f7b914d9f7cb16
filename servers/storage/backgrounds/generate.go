package backgrounds

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/openai"
)

// fileName tells nothing of the prompt, since a backdrop's key is public.
const fileName = "background."

type generateInput struct {
	Prompt string `json:"prompt" max:"500"`
	Avoid  string `json:"negative_prompt,omitempty" max:"500"`
	Width  int    `json:"width,omitempty" min:"256" max:"1536"`
	Height int    `json:"height,omitempty" min:"256" max:"1536"`
}

func (g gallery) generate(ctx context.Context, in generateInput) (crow.Result, error) {
	service, err := openai.Configured(g.Env, "CROW_IMAGE")
	if err != nil {
		return crow.Result{}, err
	}
	image, err := service.Image(ctx, openai.ImageRequest{
		Prompt: in.Prompt, Avoid: in.Avoid, Width: cmp.Or(in.Width, 1024), Height: cmp.Or(in.Height, 576),
	})
	if err != nil {
		return crow.Result{}, err
	}
	ctx = context.WithoutCancel(ctx) // the picture is paid for
	b := background{Prompt: in.Prompt, Size: len(image.Content), CreatedAt: g.Stamp()}
	if b.Key, err = g.files.Save(ctx, fileName+image.Extension, bytes.NewReader(image.Content)); err != nil {
		return crow.Result{}, err
	}
	if err := g.DB.Write(ctx, func(tx crow.Tx) error { return b.insert(ctx, tx) }); err != nil {
		return crow.Result{}, err
	}
	link, err := g.files.Link(ctx, b.Key)
	if err != nil {
		g.Log.WarnContext(ctx, "cannot make a link to a new background", "error", err)
		link = "ask get_file_url"
	}
	return crow.Textf("Background generated (id: %d).\nName: %s\nKey: %s\nSee it: %s", b.ID, b.Name, b.Key, link).WithData(b), nil
}

// insert stores b under a name that is free, and fills in its Name and ID.
func (b *background) insert(ctx context.Context, tx crow.Tx) (err error) {
	stem := nameOf(b.Prompt)
	b.Name = stem
	for n := 2; ; n++ {
		taken, err := crow.One[bool](ctx, tx, "SELECT EXISTS (SELECT 1 FROM backgrounds WHERE name = ?)", b.Name)
		if err != nil {
			return err
		}
		if !taken && b.Name != none {
			break
		}
		b.Name = fmt.Sprint(stem, "-", n)
	}
	b.ID, err = tx.Insert(ctx, `
		INSERT INTO backgrounds (uuid, name, file_key, prompt, size_bytes, created_at, updated_at) VALUES (?, ?, ?, ?, ?, ?6, ?6)`,
		crow.NewUUID(), b.Name, b.Key, b.Prompt, b.Size, b.CreatedAt)
	return err
}

// nameOf joins a prompt's first words with hyphens.
func nameOf(prompt string) string {
	words := strings.FieldsFunc(strings.ToLower(prompt), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
	return cmp.Or(fmt.Sprintf("%.60s", strings.Join(words[:min(5, len(words))], "-")), "background")
}
