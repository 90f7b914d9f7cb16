package crowcmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/app"
)

// A finding is the outcome of one of the doctor's checks.
type finding struct {
	Check  string `json:"check"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

// A check returns what it found, or the fault.
type check struct {
	name string
	run  func(context.Context, *app.App) (string, error)
}

func checks() []check {
	return []check{
		{"integrity", func(ctx context.Context, a *app.App) (string, error) { return "no damage", a.DB.Check(ctx) }},
		{"writing", checkWriting},
		{"privacy", checkPrivacy},
		{"search", func(ctx context.Context, a *app.App) (string, error) {
			meaning, err := a.Search.MeaningOfAll(ctx)
			return meaning.String(), err
		}},
		{"servers", checkServers},
		{"outside servers", checkOutside},
		{"time zone", func(_ context.Context, a *app.App) (string, error) {
			return "it is now " + a.Env.Clock(a.Env.Stamp()) + "; CROW_TIMEZONE changes the zone", nil
		}},
	}
}

func (c *cli) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Show where Crow keeps its data, and check that all is well",
		Long:    "Show where Crow keeps its data, and check that all is well. The exit code is 1 if any check fails.",
		Example: "  crow doctor\n  crow doctor --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			findings := c.examine(cmd.Context())
			rows := make([]string, len(findings))
			for i, f := range findings {
				rows[i] = fmt.Sprintf("%s\t%s\t%s", map[bool]string{true: "ok", false: "FAIL"}[f.OK], f.Check, f.Detail)
			}
			well := !slices.ContainsFunc(findings, func(f finding) bool { return !f.OK })
			if err := c.print(table(rows), map[string]any{"ok": well, "checks": findings}); err != nil || well {
				return err
			}
			return errReported
		},
	}
}

func (c *cli) examine(ctx context.Context) (findings []finding) {
	note := func(name, detail string, err error) bool {
		if err != nil {
			detail = err.Error()
		}
		findings = append(findings, finding{name, err == nil, detail})
		return err == nil
	}
	note("version", fmt.Sprintf("crow %s on %s/%s", app.Version(), runtime.GOOS, runtime.GOARCH), nil)
	a, err := c.declare()
	if err != nil {
		note("settings", "", err)
		return findings
	}
	note("home", a.Config.Home, nil)
	if note("database", a.Config.DBPath, a.Open(ctx)) {
		for _, check := range checks() {
			detail, err := check.run(ctx, a)
			note(check.name, detail, err)
		}
	}
	last, err := a.Backups.Status() // most wanted when the database does not open
	note("backup", last, err)
	return findings
}

// checkServers names the variables that compiled-in servers lack. That is no
// fault, since a binary may hold servers that its owner has no use for.
func checkServers(_ context.Context, a *app.App) (string, error) {
	detail := crow.Count(len(a.Catalog.Ready().Servers()), "server is", "servers are") + " ready"
	for _, need := range a.Catalog.DeclaredNeeds() {
		detail += "; " + need.Err().Error()
	}
	return detail, nil
}

// checkWriting commits a real change, since only that meets a full disk.
func checkWriting(ctx context.Context, a *app.App) (string, error) {
	began := time.Now()
	_, err := crow.Exec(ctx, a.DB, "PRAGMA user_version = 0")
	return fmt.Sprintf("a write reached the disk in %.1f ms", time.Since(began).Seconds()*1000), err
}

func checkPrivacy(_ context.Context, a *app.App) (string, error) {
	if runtime.GOOS == "windows" {
		return "the files have the permissions of their folder", nil
	}
	var faults []error
	for _, path := range []string{a.Config.DBPath, a.Config.EnvFile()} {
		if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o077 != 0 {
			faults = append(faults, fmt.Errorf("other users have access to %s; run chmod 600 on it", path))
		}
	}
	return "the database and .env are yours alone", errors.Join(faults...)
}
