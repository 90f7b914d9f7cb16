package crowcmd

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/app"
	"github.com/crow-mcp/crow/internal/integration"
	"github.com/crow-mcp/crow/internal/outside"
)

const summaryLength = 80

func (c *cli) showIntegration(cmd *cobra.Command, m *integration.Manager, s crow.OutsideStatus) error {
	d, err := m.Detail(cmd.Context(), s.Name)
	if err != nil {
		return err
	}
	text := sheetText(d.Name+": "+integration.Standing(s), d.Sheet) + toolsText(d) + differencesText(d) + section("Variables without a value", d.Unset)
	if d.LastError != "" {
		text += section("Last error", strings.Split(d.LastError, "\n"))
	}
	return c.print(text+section("Last log lines", d.Log)+withheldHint(d), d)
}

func (c *cli) reviewIntegration(cmd *cobra.Command, m *integration.Manager, s crow.OutsideStatus) error {
	ctx := cmd.Context()
	if err := m.Registry.Connect(ctx, s.Name); crow.KindOf(err) == crow.Denied {
		return fmt.Errorf("%w; run %s", err, commandFor("approve", s))
	} else if err != nil {
		return err
	}
	d, err := m.Detail(ctx, s.Name)
	if err != nil {
		return err
	}
	if len(d.Differences) == 0 {
		return c.print(d.Name+" works, and no tool is withheld."+toolsText(d), d)
	}
	if err := c.agree(cmd, strings.TrimSpace(differencesText(d)), "Accept exactly these changes?"); err != nil {
		return err
	}
	if err := m.Registry.Accept(ctx, d.Name, d.Changes); err != nil {
		return err
	}
	return c.print("Accepted. The tools can be called.", map[string]any{"accepted": d.Differences})
}

func sheetText(heading string, s integration.Sheet) string {
	var rows []string
	for _, fact := range s.Facts {
		rows = append(rows, "  "+fact.Label+"\t"+strings.Join(fact.Lines, "\n\t"))
	}
	text := heading + "\n" + table(rows)
	for _, note := range s.Notes {
		text += "\n  - " + note
	}
	return text + crow.FactIf(s.Problem != "", "\nThis cannot be approved: "+s.Problem)
}

// section returns lines that another program wrote under a heading, or "" for none.
func section(heading string, lines []string) string {
	return crow.FactIf(len(lines) > 0, "\n\n"+heading+":\n  "+strings.Join(crow.Map(lines, integration.Legible), "\n  "))
}

func toolsText(d integration.Detail) string {
	return section(counted(len(d.Callable), "tool"), crow.Map(d.Callable, func(t crow.OutsideTool) string {
		summary := crow.Clip(crow.OneLine(t.Description), summaryLength)
		return d.Name + "/" + t.Name + crow.FactIf(summary != "", ": "+summary)
	}))
}

func counted(n int, noun string) string { return crow.Count(n, noun, noun+"s") }

// commandFor quotes the command that acts on an integration or an add-on's server.
func commandFor(verb string, s crow.OutsideStatus) string {
	group := "integration"
	if outside.IsAddon(s.Registration) {
		group = "addon"
	}
	return fmt.Sprintf("`crow %s %s %s`", group, verb, s.Name)
}

func differencesText(d integration.Detail) (text string) {
	for _, difference := range d.Differences {
		text += section(difference.Tool+map[bool]string{true: " is new", false: " has changed"}[difference.New], difference.Lines)
	}
	return text
}

func withheldHint(d integration.Detail) string {
	return crow.FactIf(d.Withheld > 0, fmt.Sprintf("\n\nWithheld: %s. Run %s.", counted(d.Withheld, "tool"), commandFor("review", d.OutsideStatus)))
}

// checkOutside is the doctor's check. One that only waits for the owner is no fault.
func checkOutside(ctx context.Context, a *app.App) (string, error) {
	all, err := a.Outside.List(ctx)
	if err != nil {
		return "", err
	}
	lines, broken := []string{counted(len(all), "outside server")}, false
	for _, s := range all {
		if s.State != crow.OutsideFailed && s.State != crow.OutsidePending && s.Withheld == 0 {
			continue
		}
		broken = broken || s.State == crow.OutsideFailed
		see := s.Page + " in the Nest"
		if s.ByOwner {
			see = commandFor("show", s)
		}
		cause := crow.FactIf(s.LastError != "", " ("+integration.Legible(s.LastError)+")")
		lines = append(lines, fmt.Sprintf("%s: %s%s, see %s", s.Name, integration.Standing(s), cause, see))
	}
	if broken {
		return "", errors.New(strings.Join(lines, "; "))
	}
	return strings.Join(lines, "; "), nil
}
