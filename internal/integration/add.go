package integration

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/launch"
	"github.com/crow-mcp/crow/internal/outside"
)

// preview shows a registration as it will be once the request's values are saved.
func (m *Manager) preview(reg crow.Registration, r Request) (Plan, error) {
	given := func(variable string) string {
		if r.Values[variable] == "" && r.Shell != nil && r.Shell(variable) != m.saved(variable) {
			return r.Shell(variable)
		}
		return r.Values[variable]
	}
	review, err := m.Registry.PreviewWith(reg, r.staged, given)
	if err != nil {
		return Plan{}, err
	}
	if review.Problem != "" {
		return Plan{}, crow.Errorf(crow.Invalid, "%s", review.Problem)
	}
	p := Plan{Registration: review.Registration, Unset: review.Unset, values: map[string]string{}}
	var notes []string
	for _, variable := range review.Variables {
		if value := given(variable); value != "" {
			scoped := outside.ScopedVariable(reg.Name, variable)
			p.values[scoped] = value
			notes = append(notes, fmt.Sprintf("The value of %s goes into .env as %s.", variable, scoped))
		}
	}
	p.Sheet = m.sheet(review, true)
	p.Sheet.Notes = append(p.Sheet.Notes, notes...)
	return p, nil
}

// PlanAddon works out what the server of a bundle would run, once the folder
// staged has become the bundle's and the values are saved for it.
func (m *Manager) PlanAddon(title string, spec launch.Spec, staged string, values map[string]string) (Plan, error) {
	gate := *m.Registry.Gate
	gate.Staged = staged
	spec, err := gate.ForAddon(spec)
	if err != nil {
		return Plan{}, err
	}
	id := spec.Addon.ID
	reg := crow.Registration{Name: id, Title: crow.Clip(Legible(title), maxTitle), Kind: crow.OutsideCommand, Connection: spec.Text(), Page: outside.AddonPage + id}
	return m.preview(reg, Request{Values: values, staged: staged})
}

// saved returns a value of .env. A file that cannot be read is reported on saving or starting.
func (m *Manager) saved(name string) string {
	value, _ := m.Config.Saved(name)
	return value
}

// Add approves exactly what the plan showed, and starts it once to pin its
// tools. If only that start fails, the integration stays, and the error is
// [crow.Unavailable].
func (m *Manager) Add(ctx context.Context, p Plan) error {
	before := m.Saved(p.values)
	err := m.add(ctx, p)
	if err != nil && crow.KindOf(err) != crow.Unavailable {
		return errors.Join(err, m.Save(before))
	}
	return err
}

func (m *Manager) add(ctx context.Context, p Plan) error {
	if err := m.Save(p.values); err != nil {
		return crow.Errorf(crow.Invalid, "%w", err)
	}
	return m.Registry.Add(ctx, p.Registration, p.Sheet.Digest)
}

// Saved returns what .env has now for each name of values.
func (m *Manager) Saved(values map[string]string) map[string]string {
	saved := map[string]string{}
	for name := range values {
		saved[name] = m.saved(name)
	}
	return saved
}

// Save makes .env have these values, such as those that [Manager.Saved] returned.
func (m *Manager) Save(values map[string]string) error {
	if maps.Equal(m.Saved(values), values) {
		return nil
	}
	return m.Config.SaveAll(values)
}

// Set saves a value that an outside server declares and lacks, for that server alone.
func (m *Manager) Set(s crow.OutsideStatus, variable, value string) error {
	switch {
	case !slices.Contains(s.Unset, variable):
		return crow.Errorf(crow.Conflict, "%.128s has a value already, or is not one of its variables", variable)
	case value == "":
		return crow.Errorf(crow.Invalid, "value is required")
	}
	return m.Config.Save(outside.ScopedVariable(s.Name, variable), value)
}
