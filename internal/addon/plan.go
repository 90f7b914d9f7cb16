package addon

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/addon/compose"
	"github.com/crow-mcp/crow/internal/addon/manifest"
	"github.com/crow-mcp/crow/internal/integration"
	"github.com/crow-mcp/crow/internal/launch"
	"github.com/crow-mcp/crow/internal/outside"
)

// NoPanel is said of a bundle that has a panel.
const NoPanel = "Its JavaScript panel is not supported, and is left out. The rest of the bundle works."

// routes are names under which the gateway could not serve an add-on.
const routes = "router core tools discover instances dashboard health api mcp sse crow"

// A Plan is what installing would do. Nothing has been run or saved.
type Plan struct {
	*Staged
	Sheet integration.Sheet
	// Unset are the required variables that would still have no value.
	Unset []string

	given   map[string]string
	server  integration.Plan
	service *compose.Project
	written handover
}

// Plan works out what a staged bundle would run, with the values given for its
// variables. A default stands in for a value that neither they nor .env have.
func (m *Manager) Plan(ctx context.Context, s *Staged, given map[string]string) (p Plan, err error) {
	man := s.Manifest
	p = Plan{Staged: s, given: map[string]string{}}
	if err := m.checkPlace(ctx, man); err != nil {
		return p, err
	}
	for _, v := range man.Variables() {
		if value := cmp.Or(given[v.Name], crow.FactIf(m.Value(man.ID, v.Name) == "", v.DefaultText())); value != "" {
			p.given[v.Name] = value
		}
	}
	values := m.values(man, p.given)
	for name := range given {
		if _, declared := values[name]; !declared {
			return p, invalid("%s has no variable %.128q", man.ID, name)
		}
	}
	p.Unset = unset(man, values)
	if p.written, err = m.handover(s); err == nil {
		err = p.written.makeFolders(s.dir)
	}
	if err != nil {
		return p, crow.Errorf(crow.Unavailable, "look for what %s has written into its bundle: %w", man.ID, err)
	}
	if man.Server != nil {
		if p.server, err = m.Integrations.PlanAddon(man.Name, specOf(man), s.dir, p.given); err != nil {
			return p, invalid("%s: server: %w%s", manifest.File, err, line(s.missing()))
		}
	}
	if man.Docker != nil {
		if p.service, err = m.readService(man, s.dir, values); err != nil {
			return p, err
		}
	}
	m.describe(&p)
	return p, nil
}

func line(text string) string { return crow.FactIf(text != "", "\n"+text) }

// checkPlace refuses a bundle whose name is taken, or that needs another first.
func (m *Manager) checkPlace(ctx context.Context, man *manifest.Manifest) error {
	for _, id := range man.Requires.Bundles {
		if !exists(m.dir(id)) {
			return invalid("%s: requires.bundles names %s; install that first", manifest.File, id)
		}
	}
	if man.Server == nil {
		return nil
	}
	_, free := m.Integrations.Catalog.Server(man.ID)
	if free == nil || slices.Contains(strings.Fields(routes), man.ID) || strings.HasPrefix(man.ID, "backend-") || strings.HasPrefix(man.ID, "tools-") {
		return invalid("%s: id is %s, a name that Crow itself uses; choose another", manifest.File, man.ID)
	}
	if other, err := m.Integrations.Find(ctx, man.ID); err == nil && !outside.IsAddon(other.Registration) {
		return crow.Errorf(crow.Conflict, "you have an integration named %s; remove it, or give the add-on another id", other.Name)
	}
	return nil
}

func specOf(man *manifest.Manifest) launch.Spec {
	s := man.Server
	spec := launch.Spec{Command: s.Command, Args: s.Args, CommandSHA256: s.CommandSHA256, Addon: launch.Addon{ID: man.ID, Cwd: s.Cwd}}
	for _, v := range man.Variables() {
		if v.Required {
			spec.EnvVars = append(spec.EnvVars, v.Name)
		} else {
			spec.Addon.Optional = append(spec.Addon.Optional, v.Name)
		}
	}
	return spec
}

// describe writes the sheet. Its digest covers all that it shows, but for the
// files that the installed version has written, which may change while the owner reads.
func (m *Manager) describe(p *Plan) {
	man, sheet := p.Manifest, &p.Sheet
	add := func(label string, lines ...string) {
		if lines = slices.DeleteFunc(slices.Clone(lines), func(l string) bool { return l == "" }); len(lines) > 0 {
			sheet.Facts = append(sheet.Facts, integration.Fact{Label: label, Lines: crow.Map(lines, integration.Legible)})
		}
	}
	note := func(when bool, text string) {
		if when && text != "" {
			sheet.Notes = append(sheet.Notes, integration.Legible(text))
		}
	}
	add("Add-on", strings.TrimSpace(man.ID+" "+man.Version), man.Description)
	add("Author", man.Author)
	add("Installed in", m.dir(man.ID))
	add("Skills", man.Skills...)
	if man.Server != nil || man.Docker != nil {
		add("Its data in", m.data(man.ID))
	}
	sheet.Facts, sheet.Notes = append(sheet.Facts, p.server.Sheet.Facts...), slices.Clone(p.server.Sheet.Notes)
	if p.service != nil {
		add("Compose file", man.Docker.Composefile, "SHA-256 "+p.service.SHA256)
		add("Variables that its containers can read", slices.Sorted(maps.Keys(m.values(man, nil)))...)
		for _, service := range p.service.Services {
			add("Container "+launch.Show(service.Name), service.Facts...)
		}
		note(true, "Your `docker compose` pulls or builds these containers and starts them.")
	}
	for _, name := range slices.Sorted(maps.Keys(p.given)) {
		note(man.Server == nil, fmt.Sprintf("The value of %s goes into .env as %s.", name, outside.ScopedVariable(man.ID, name)))
	}
	note(len(p.Unset) > 0, "It is left out until these have a value: "+strings.Join(p.Unset, ", ")+".")
	if len(p.Unset) > 0 && man.Server != nil {
		note(true, p.missing())
	}
	note(man.HasPanel(), NoPanel)
	note(exists(m.dir(man.ID)), "This replaces the "+man.ID+" that is installed. Its data stays.")
	note(man.Notes != "", "Its author says: "+man.Notes)
	note(man.Privileged, "It is privileged: its containers can act as this machine's administrator.")
	note(man.Privileged || man.ConsentRequired, strings.TrimSpace("It needs your explicit consent. "+consentMessage(man)))
	sheet.Digest = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q%q%q", sheet.Facts, sheet.Notes, p.server.Sheet.Digest)))
	note(len(p.written.kept) > 0, "What was written into its folder stays there: "+some(p.written.kept)+".")
	note(len(p.written.aside) > 0, "These were written into its folder, and move to "+m.asideDir(man.ID)+": "+some(p.written.aside)+".")
}

// consentMessage returns the author's warning in English, or else in the first language.
func consentMessage(man *manifest.Manifest) string {
	message := man.ConsentMessages["en"]
	for _, language := range slices.Sorted(maps.Keys(man.ConsentMessages)) {
		message = cmp.Or(message, man.ConsentMessages[language])
	}
	return message
}
