package crosspost

import (
	"context"

	"github.com/crow-mcp/crow"
)

type cancelInput struct {
	ID crow.ID `json:"log_id"`
}

func (s server) cancel(ctx context.Context, in cancelInput) (crow.Result, error) {
	answer := map[string]any{"log_id": in.ID, "status": cancelled}
	_, err := s.update(ctx, in.ID, func(e *entry) error {
		if e.Status == cancelled || e.Status == published {
			answer["status"] = "already_" + e.Status
			return nil
		}
		if e.DoubtedAt != 0 {
			answer["warning"] = "An attempt got no clear answer, so the post may be on " + e.Target + " already."
		}
		e.Status = cancelled
		return s.refuseUnderWay(*e)
	})
	if err != nil {
		return crow.Result{}, err
	}
	return crow.JSON(answer)
}

func (s server) refuseUnderWay(e entry) error {
	if e.Sending && e.DueAt > s.Stamp() {
		return crow.Errorf(crow.Conflict, "crosspost %d is being posted at this moment: see crow_list_crossposts for the outcome", e.ID)
	}
	return nil
}

type markInput struct {
	ID       crow.ID `json:"log_id"`
	TargetID string  `json:"target_post_id" min:"1" max:"200"`
}

func (s server) markPublished(ctx context.Context, in markInput) (crow.Result, error) {
	answer := map[string]any{"log_id": in.ID, "status": published}
	e, err := s.update(ctx, in.ID, func(e *entry) error {
		switch e.Status {
		case cancelled:
			return crow.Errorf(crow.Conflict, "crosspost %d was cancelled", e.ID)
		case published:
			answer["status"] = "already_published"
			return nil
		}
		e.Status, e.TargetID, e.Error, e.PublishedAt = published, in.TargetID, "", s.Stamp()
		return s.refuseUnderWay(*e)
	})
	if err != nil {
		return crow.Result{}, err
	}
	answer["target_post_id"] = e.TargetID
	return crow.JSON(answer)
}

type listInput struct {
	Status string `json:"status,omitempty" enum:"queued,ready,published,cancelled,error"`
	Limit  int    `json:"limit" default:"50" min:"1" max:"200"`
}

// A listed is an entry as the owner sees it, with times in seconds since 1970.
type listed struct {
	ID          crow.ID `json:"id"`
	Source      string  `json:"source_app"`
	SourceID    string  `json:"source_post_id"`
	Target      string  `json:"target_app"`
	Status      string  `json:"status"`
	ScheduledAt int64   `json:"scheduled_at"`
	PublishedAt int64   `json:"published_at,omitempty"`
	TargetID    string  `json:"target_post_id,omitempty"`
	TargetURL   string  `json:"target_url,omitempty"`
	Error       string  `json:"error,omitempty"`
}

func (s server) list(ctx context.Context, in listInput) (crow.Result, error) {
	filter := crow.Filter{}.AndIf("status = ?", in.Status)
	found, err := crow.All[entry](ctx, s.DB, "SELECT "+columns+" FROM crossposts WHERE "+filter.SQL()+" ORDER BY id DESC LIMIT ?", filter.Args(in.Limit)...)
	if err != nil {
		return crow.Result{}, err
	}
	return crow.JSON(map[string]any{"count": len(found), "crossposts": crow.Map(found, func(e entry) listed {
		return listed{e.ID, e.Source, e.SourceID, e.Target, e.Status, seconds(e.ScheduledAt), seconds(e.PublishedAt), e.TargetID, e.TargetURL, e.Error}
	})})
}
