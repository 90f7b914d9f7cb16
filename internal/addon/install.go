package addon

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/integration"
)

const logLines = 15

// Install does exactly what the plan showed, and starts the add-on once unless
// it lacks a variable. If anything fails, all is put back as it was, an older
// version and its approval included. If the process is killed, the next does that.
func (m *Manager) Install(ctx context.Context, p Plan) error {
	lock, err := m.lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := m.checkPlace(ctx, p.Manifest); err != nil {
		return err
	}
	u, err := m.begin(ctx, p)
	if err == nil {
		if err = m.install(ctx, p, u); err == nil {
			return m.finish(u)
		}
		if failure := m.takeBack(ctx, u); failure != nil {
			return crow.Errorf(crow.Unavailable, "%s was not installed: %w\nPutting things back failed too: %w", u.ID, err, failure)
		}
	}
	return crow.Errorf(crow.Unavailable, "%s was not installed, and nothing has changed: %w", u.ID, err)
}

func (m *Manager) install(ctx context.Context, p Plan, u undo) error {
	if err := m.stopServer(ctx, u.ID); err != nil {
		return err
	}
	if u.RanService {
		if err := m.stopService(ctx, u.ID, false); err != nil {
			return err
		}
	}
	if err := m.place(p, u); err != nil {
		return err
	}
	if u.StartsService {
		if err := m.startService(ctx, u.ID); err != nil {
			return err
		}
	}
	if p.Manifest.Server == nil {
		return nil
	}
	return m.approve(ctx, p)
}

// stopServer forgets an add-on's server, if it has one, and waits until it has gone from every process.
func (m *Manager) stopServer(ctx context.Context, id string) error {
	if server, err := m.server(ctx, id); server == nil {
		return err
	}
	if err := m.Integrations.Registry.Delete(ctx, id); err != nil {
		return err
	}
	return m.Integrations.Registry.AwaitStop(ctx, id)
}

// place saves the values, and swaps the staged folder for the installed one.
func (m *Manager) place(p Plan, u undo) error {
	if err := m.Integrations.Save(scoped(u.ID, p.given)); err != nil {
		return err
	}
	if p.service != nil {
		if err := m.keepVolumes(u.ID, p.dir, p.service.Written); err != nil {
			return err
		}
	}
	h, err := m.handover(p.Staged) // again, now that nothing writes
	if err != nil {
		return err
	}
	if err := h.carry(p.dir, u.Aside); err != nil {
		return err
	}
	if u.HadBundle {
		if err := os.Rename(m.dir(u.ID), m.older()); err != nil {
			return err
		}
	}
	return os.Rename(p.dir, m.dir(u.ID))
}

// approve registers the server, and explains a start that fails.
func (m *Manager) approve(ctx context.Context, p Plan) error {
	registry, id := m.Integrations.Registry, p.Manifest.ID
	err := registry.Add(ctx, p.server.Registration, p.server.Sheet.Digest)
	if err == nil {
		return nil
	}
	if now, _ := m.server(ctx, id); crow.KindOf(err) == crow.Unavailable && now != nil && now.State != crow.OutsidePending && len(now.Unset) > 0 {
		return nil
	}
	log, _ := registry.Log(ctx, id) // the failure is told without it
	log = crow.Map(log[max(0, len(log)-logLines):], integration.Legible)
	staged := *p.Staged
	staged.dir = m.dir(id)
	return fmt.Errorf("%s%s%s", integration.Legible(strings.TrimPrefix(err.Error(), id+": ")),
		crow.FactIf(len(log) > 0, "\nLast log lines:\n  "+strings.Join(log, "\n  ")), line(staged.missing()))
}

// Start starts an add-on's containers, and its server afresh, with the values that .env has now.
func (m *Manager) Start(ctx context.Context, id string) error {
	s, err := m.Find(ctx, id)
	switch {
	case err != nil:
		return err
	case s.Problem != "":
		return crow.Errorf(crow.Unavailable, "%s: %s", id, s.Problem)
	case len(s.Unset) > 0:
		return crow.Errorf(crow.Unavailable, "set %s in %s", strings.Join(s.Unset, ", "), m.Integrations.Config.EnvFile())
	case s.Manifest.Docker != nil:
		err = m.startService(ctx, id)
	}
	if err != nil || s.Server == nil {
		return err
	}
	return m.Integrations.Registry.Connect(ctx, id)
}
