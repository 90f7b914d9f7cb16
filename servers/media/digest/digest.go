// Package digest mails the owner their unread articles, through their own SMTP server.
//
// The media server declares [Tools] and [Jobs].
package digest

import (
	"context"
	"fmt"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/curate"
	"github.com/crow-mcp/crow/servers/media/library"
)

type digest struct{ *crow.Env }

// Tools declares the digest's tools. For a program they give a page of [library.Article], and [Settings].
func Tools(env *crow.Env) []crow.Tool {
	d := digest{env}
	return []crow.Tool{
		crow.NewTool("crow_media_digest_preview", "Preview the digest.", crow.Reads, d.preview).
			WithHelp("The newest unread articles for the email newsletter, or those of a smart folder. Nothing is sent or marked read."),
		crow.NewGatedTool("crow_media_digest_settings", "Read or set digest email.", crow.Changes, d.previewSettings, d.settings).
			WithHelp("Email me my unread news and headlines: a daily or weekly newsletter each morning, each evening or on Monday morning, through " +
				"the server in CROW_SMTP_HOST.\n" +
				"Without arguments it shows the settings. A new email, or switching it on, needs the owner's confirmation. " +
				"custom_instructions are for you, and come with the preview."),
	}
}

// Jobs declares the job that sends the digest.
func Jobs(env *crow.Env) []crow.Job {
	return []crow.Job{{Name: "media-digest", Every: time.Minute, Run: digest{env}.sendDue}}
}

type previewInput struct {
	FolderID crow.ID `json:"smart_folder_id,omitempty"`
	Limit    int     `json:"limit" min:"1" max:"30" default:"15"`
}

func (d digest) preview(ctx context.Context, in previewInput) (crow.Result, error) {
	var q library.Query
	if in.FolderID != 0 {
		f, err := curate.FolderByID(ctx, d.DB, in.FolderID)
		if err != nil {
			return crow.Result{}, err
		}
		if q, err = f.Query.Articles(ctx, d.Env); err != nil {
			return crow.Result{}, err
		}
	}
	q.Unread, q.Limit = true, in.Limit
	page, err := library.Of(d.Env).List(ctx, q)
	if err != nil {
		return crow.Result{}, err
	}
	s, err := readSettings(ctx, d.DB)
	items := crow.Map(page.Items, library.Article.Item)
	if s.Instructions != "" {
		items = append(items, crow.Item{Kind: "custom_instructions", ID: 1, Body: s.Instructions})
	}
	text := fmt.Sprintf("Digest preview: %d of %s.", len(page.Items), crow.Count(page.Total, "unread article", "unread articles"))
	return crow.Result{Text: text, Items: items, Data: page}, err
}
