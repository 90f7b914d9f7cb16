package surface

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/catalog"
	"github.com/crow-mcp/crow/internal/suggest"
)

const (
	// instances is the category of crow_discover that lists other Crows.
	instances = "instances"
	noOthers  = "No add-ons or integrations are installed."
	// maxSample is the most names that an error lists.
	maxSample = 30
	// maxFound is the most actions that a query is answered with.
	maxFound = 5
	// maxAlternatives is the most that an unknown action is answered with.
	maxAlternatives = 3
)

type discoverInput struct {
	Query    string `json:"query,omitempty" max:"2000" doc:"What you want to do"`
	Category string `json:"category,omitempty" max:"100"`
	Action   string `json:"action,omitempty" max:"200"`
	crow.Paging
}

// A definition is all that a model can learn about one action.
type definition struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema"`
	// Source names the server of an action that crow_tools reaches.
	Source string `json:"source,omitempty"`
}

func (s *Set) discoverTool() crow.Tool {
	return crow.NewTool("crow_discover", "Find actions by query, list a category's, or get one action's schema and help.", crow.Reads, s.discover)
}

func (s *Set) discover(ctx context.Context, in discoverInput) (crow.Result, error) {
	if name, ok := s.asksForSkills(ctx, in); ok {
		return s.readSkill(ctx, name, in)
	}
	if in.Action != "" {
		return s.define(ctx, in.Category, in.Action, in.Offset)
	}
	if strings.TrimSpace(in.Query) != "" {
		return s.find(ctx, in.Category, in.Query)
	}
	var text string
	var err error
	switch strings.TrimPrefix(suggest.Key(in.Category), "crow") {
	case "":
		text, err = s.overview(ctx)
	case instances:
		text, err = s.listInstances(ctx)
	default:
		text, err = s.list(ctx, in.Category)
	}
	return crow.Result{Text: text, Offset: in.Offset}, err
}

// serversOf returns the servers that a category stands for: all, for none.
func (s *Set) serversOf(ctx context.Context, category string) ([]*catalog.Server, error) {
	declared, unknown := s.cat.Server(category)
	outside, err := s.cat.Outside(ctx)
	switch key := strings.TrimPrefix(suggest.Key(category), "crow"); {
	case err != nil:
		return nil, err
	case key == "":
		return slices.Concat(s.cat.Servers(), outside), nil
	case key == Tools || key == instances:
		return append(s.others(), outside...), nil
	}
	if server := catalog.Named(outside, category); server != nil && (unknown != nil || server.Name == category) {
		return []*catalog.Server{server}, nil
	}
	return []*catalog.Server{declared}, unknown
}

// find lists the actions that best serve a request, ready to call.
func (s *Set) find(ctx context.Context, category, request string) (crow.Result, error) {
	servers, err := s.serversOf(ctx, category)
	if err != nil {
		return crow.Result{}, err
	}
	found, err := s.options.Finder.Find(ctx, request, servers, maxFound)
	hint := s.skillHint(ctx, category, request, servers)
	if len(found) == 0 {
		return crow.Textf("No action fits. Say what you want to do, such as search or save, or leave out query for the list.%s", hint), err
	}
	return crow.Result{Text: strings.Join(crow.Map(found, (*catalog.Action).Line), "\n") + hint}, err
}

// alternatives lists the actions that the words of an unknown one ask for, or returns "".
// A guess such as list_notes is often spelt like one action and means another.
func (s *Set) alternatives(ctx context.Context, category string, envelope []byte) string {
	// The error that this adds to matters more than any of these.
	name, _, _ := catalog.Unwrap(envelope)
	servers, err := s.serversOf(ctx, category)
	if err != nil {
		return ""
	}
	request := strings.ReplaceAll(fmt.Sprintf("%.100s", strings.TrimPrefix(name, prefix)), "_", " ")
	found, _ := s.options.Finder.Find(ctx, request, servers, maxAlternatives)
	if len(found) == 0 {
		return ""
	}
	return "\nBy its words, these fit best:\n" + strings.Join(crow.Map(found, (*catalog.Action).Line), "\n")
}

func (s *Set) define(ctx context.Context, category, action string, offset int) (crow.Result, error) {
	if servers, err := s.serversOf(ctx, category); err == nil && len(servers) == 1 && servers[0].Outside != nil && !strings.Contains(action, "/") {
		action = servers[0].Name + "/" + action
	}
	a, err := s.cat.Find(ctx, category, action)
	if err == nil {
		err = s.cat.Allows(ctx, a)
	}
	if err != nil {
		return crow.Result{}, err
	}
	d := definition{Name: a.Name, Description: strings.TrimSpace(a.Summary + "\n" + a.Help), InputSchema: a.Schema()}
	if a.Foreign != nil {
		d.Description = a.Foreign.Description
	}
	if a.Server != nil && !a.Server.Category {
		d.Source = a.Server.Name
	}
	result, err := crow.JSON(d)
	result.Whole, result.Offset = a.Foreign == nil, offset // an outside tool may say any amount
	return result, err
}

// overview lists the categories, with the number of actions in each.
func (s *Set) overview(ctx context.Context) (string, error) {
	servers, err := s.serversOf(ctx, "")
	lines := []string{"Categories. Give one as category to list its actions, or say in query what you want to do."}
	var others []string
	count := 0
	for _, server := range servers {
		if server.Category {
			lines = append(lines, fmt.Sprintf("- %s (%s): %s", server.Name, actions(len(server.Actions)), server.Summary))
		} else {
			others, count = append(others, titled(server)), count+len(server.Actions)
		}
	}
	if others != nil {
		lines = append(lines, fmt.Sprintf("- %s (%s): From %s.", Tools, actions(count), strings.Join(others, ", ")))
	}
	if paired, _ := s.cat.Paired(ctx); len(paired) > 0 { // the categories matter more
		lines = append(lines, fmt.Sprintf("- %s (%d): The owner's other machines.", instances, len(paired)))
	}
	if all, _ := s.skills(ctx, nil); len(all) > 0 { // the categories matter more
		lines = append(lines, "The category "+skillsCategory+" has advice on when and how to use them.")
	}
	return strings.Join(lines, "\n"), err
}

// listInstances lists the paired instances, and says how to call them.
func (s *Set) listInstances(ctx context.Context) (string, error) {
	paired, err := s.cat.Paired(ctx)
	if len(paired) == 0 {
		return "No instances are paired with you.", err
	}
	return "Give " + othersTool + " an instance's id or name as instance_id, to run an action that it exposes. " +
		"The action crow_discover works there too.\n" + strings.Join(paired, "\n"), err
}

// titled names a server, with what people call it if that says more.
func titled(server *catalog.Server) string {
	if o := server.Outside; o != nil && o.Title != "" && suggest.Key(o.Title) != suggest.Key(o.Name) {
		return fmt.Sprintf("%s (%.40q)", server.Name, o.Title)
	}
	return server.Name
}

// list lists the actions of a category, a server at a time.
func (s *Set) list(ctx context.Context, category string) (string, error) {
	servers, err := s.serversOf(ctx, category)
	if err != nil || len(servers) == 0 {
		return noOthers, err
	}
	return strings.Join(crow.Map(servers, func(server *catalog.Server) string { return listActions(server, routerToolOf(server)) }), "\n\n"), nil
}

// sampleOthers names what crow_tools reaches, briefly enough for an error: the
// actions, or if there are many, their servers.
func (s *Set) sampleOthers(ctx context.Context) string {
	servers, _ := s.allOthers(ctx) // the error that this adds to comes first
	var names []string
	for _, server := range servers {
		names = append(names, crow.Map(server.Actions, (*catalog.Action).Address)...)
	}
	if len(names) > maxSample && len(servers) > 1 {
		names = crow.Map(servers, func(server *catalog.Server) string { return server.Name + "/…" })
	}
	if names == nil {
		return noOthers
	}
	if len(names) > maxSample {
		names = append(names[:maxSample], "and more: see crow_discover")
	}
	return othersTool + " has: " + strings.Join(names, ", ") + "."
}

// listActions gives a line to each action of a server, and names the tool that runs them.
func listActions(server *catalog.Server, tool string) string {
	lines := []string{fmt.Sprintf("%s has %s, run with %s:", titled(server), actions(len(server.Actions)), tool)}
	for _, a := range server.Actions {
		lines = append(lines, a.Line())
	}
	return strings.Join(lines, "\n")
}

func routerToolOf(server *catalog.Server) string {
	if server.Category {
		return prefix + server.Name
	}
	return othersTool
}

func actions(n int) string { return crow.Count(n, "action", "actions") }
