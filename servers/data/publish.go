package data

import (
	"context"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog"
)

type publishInput struct {
	ofStudy
	Overwrite bool `json:"overwrite,omitempty"`
}

// origin names the study to the blog.
func (st study) origin() string { return studyKind + ":" + st.UUID }

func (s server) studyAndPost(ctx context.Context, id crow.ID) (study, blog.Made, error) {
	st, err := s.studyToWrite(ctx, id)
	if err != nil {
		return st, blog.Made{}, err
	}
	post, err := s.drafts.Find(ctx, st.origin())
	return st, post, err
}

// previewPublish asks before the owner's edits, or what others are reading, are overwritten.
func (s server) previewPublish(ctx context.Context, in publishInput) (string, error) {
	_, post, err := s.studyAndPost(ctx, in.ID)
	if err != nil || !in.Overwrite || !post.Edited && post.Audience == "" {
		return "", err
	}
	return fmt.Sprintf("Replace the title and text of post #%d with the case study's?", post.ID) +
		crow.FactIf(post.Edited, "\nThe post was edited in the blog, and those edits go. An undo brings them back.") +
		crow.FactIf(post.Audience != "", "\nThe post is published. "+post.Audience), nil
}

func (s server) publishStudy(ctx context.Context, in publishInput) (crow.Result, error) {
	st, post, err := s.studyAndPost(ctx, in.ID)
	if err != nil {
		return crow.Result{}, err
	} else if post.ID != 0 && !in.Overwrite {
		return crow.Done(post.ID, "This case study is already post #%d, which was left as it is. overwrite=true replaces its title and text.", post.ID), nil
	}
	draft := blog.Draft{Origin: st.origin(), Title: st.Title, Tags: "case-study"}
	if draft.Content, err = s.markdown(ctx, st); err != nil {
		return crow.Result{}, err
	}
	if post.ID != 0 {
		post, err = s.drafts.Overwrite(ctx, post.ID, draft)
		return crow.Done(post.ID, "Post #%d now has the case study's title and text.\nSlug: %s", post.ID, post.Slug).WithChange(post.Act.Change), err
	}
	post, err = s.drafts.Create(ctx, draft)
	result := crow.Done(post.ID, "Created a blog draft (id: %d). Only you can read it until publish_post makes it public.\nSlug: %s", post.ID, post.Slug)
	result.Act = post.Act
	return result, err
}

// markdown writes a study as the text of a post, and stores its figures as files.
func (s server) markdown(ctx context.Context, st study) (string, error) {
	figures, err := s.allFigures(ctx, st)
	if err != nil {
		return "", err
	}
	pictures, err := s.storePictures(ctx, st, figures)
	if err != nil {
		return "", err
	}
	var blocks []string
	add := func(prefix, text string) {
		if strings.TrimSpace(text) != "" {
			blocks = append(blocks, prefix+text)
		}
	}
	add("", st.Description)
	for i, sec := range st.Sections {
		add("## ", literal(sec.Title))
		if p, ok := pictures[i+1]; ok {
			add("", fmt.Sprintf("![%s](storage:%s)", literal(p.about), p.key))
		}
		add("", sec.Content)
	}
	if len(blocks) == 0 {
		return "", crow.Errorf(crow.Invalid, "case study #%d has only a title, so there is nothing to publish", st.ID)
	}
	return strings.Join(blocks, "\n\n") + "\n", nil
}

// literal writes plain text as one line of Markdown that shows that text.
func literal(text string) string {
	var out strings.Builder
	for _, r := range crow.OneLine(text) {
		if strings.ContainsRune("\\`*_[]<>&#$~{", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// postOf returns the study's post, or none if the caller has no blog to write to.
func (s server) postOf(ctx context.Context, st study) (blog.Made, error) {
	if s.drafts.Allow(ctx) != nil {
		return blog.Made{}, nil
	}
	return s.drafts.Find(ctx, st.origin())
}

// previewRerender asks before today's rows reach the readers of a post.
func (s server) previewRerender(ctx context.Context, in rerenderInput) (string, error) {
	st, err := s.studyToWrite(ctx, in.ID)
	if err != nil {
		return "", err
	}
	post, err := s.postOf(ctx, st)
	return crow.FactIf(post.Audience != "",
		fmt.Sprintf("Redraw the figures from today's rows? They go into post #%d, which is published. %s", post.ID, post.Audience)), err
}

// updatePost has the study's post, if any, show its latest figures, and says so.
func (s server) updatePost(ctx context.Context, st study) (said string, act crow.Act, err error) {
	post, err := s.postOf(ctx, st)
	if err != nil || post.ID == 0 {
		return "", act, err
	}
	figures, err := s.figuresOf(ctx, st.ID)
	if err != nil {
		return "", act, err
	}
	pictures, err := s.storePictures(ctx, st, figures)
	if err != nil {
		return "", act, err
	}
	var oldNew []string
	for _, p := range pictures {
		for _, key := range p.earlier {
			oldNew = append(oldNew, key, p.key)
		}
	}
	post, err = s.drafts.SwapFiles(ctx, post.ID, oldNew...)
	return crow.FactIf(post.Act.Change != 0, fmt.Sprintf(" Post #%d shows the new ones.", post.ID)), post.Act, err
}
