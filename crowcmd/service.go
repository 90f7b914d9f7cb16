package crowcmd

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crow-mcp/crow/internal/clients"
	"github.com/crow-mcp/crow/internal/config"
	"github.com/crow-mcp/crow/internal/service"
)

func (c *cli) serviceCommand() *cobra.Command {
	var printOnly bool
	install := serviceSubcommand("install", "Start the gateway now and at every login", func(ctx context.Context, s *service.Service) error {
		return c.installService(ctx, s, printOnly)
	})
	install.Long = `Makes this program's gateway a service of your user, and starts it. It needs no root.
The service keeps your PATH and the places of Crow's data, and reads its other settings from .env.
Run it again to restart the service after an update or a change of settings.`
	install.Flags().BoolVar(&printOnly, "print", false, "print the unit or property list, and change nothing")
	return group("service", "Keep the gateway running, with systemd or launchd", install,
		serviceSubcommand("uninstall", "Stop and remove the service; your data stays", c.uninstallService),
		serviceSubcommand("status", "Show whether the service runs; fails if it does not", func(ctx context.Context, s *service.Service) error {
			return c.printServiceStatus(s.Status(ctx))
		}))
}

func serviceSubcommand(name, short string, run func(context.Context, *service.Service) error) *cobra.Command {
	return &cobra.Command{
		Use: name, Short: short, Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, err := service.For(runtime.GOOS)
			if err != nil {
				return err
			}
			return run(cmd.Context(), s)
		},
	}
}

func (c *cli) installService(ctx context.Context, s *service.Service, printOnly bool) error {
	cfg, err := config.Load(os.Getenv)
	if err != nil {
		return err
	}
	executable, err := os.Executable()
	if err != nil {
		return fmt.Errorf("find Crow's own program: %w", err)
	}
	binary := clients.Locate(executable, cfg.Home)
	program := service.Program{Path: binary.Path, Env: serviceEnv(cfg)}
	if names := settingsLeftOut(program.Env); len(names) > 0 {
		fmt.Fprintf(c.stderr, "The service does not get %s from your shell. Put what it needs in %s.\n", strings.Join(names, ", "), cfg.EnvFile())
	}
	if printOnly {
		text, err := s.Definition(program)
		if err != nil {
			return err
		}
		return c.print(strings.TrimSuffix(text, "\n"), map[string]string{"file": s.File, "definition": text})
	}
	if err := binary.Install(); err != nil {
		return err
	}
	if err := s.Install(ctx, program); err != nil {
		return err
	}
	return c.printServiceStatus(s.Settled(ctx))
}

// serviceEnv returns what the service needs to find the data, the model and the
// programs that this shell finds. Other settings may be secret, and stay out of the file.
func serviceEnv(cfg *config.Config) map[string]string {
	env := cfg.Places()
	maps.Copy(env, modelPlaces())
	if path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool { return !filepath.IsAbs(dir) }); len(path) > 0 {
		env["PATH"] = strings.Join(path, string(filepath.ListSeparator))
	}
	return env
}

// settingsLeftOut names the settings that this process has and the service will lack.
func settingsLeftOut(carried map[string]string) (names []string) {
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		prefix, _, _ := strings.Cut(name, "_")
		if value != "" && carried[name] == "" && slices.Contains([]string{"CROW", "PORT", "S3", "MINIO", "STORAGE", "CORS", "GATEWAY"}, prefix) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (c *cli) uninstallService(ctx context.Context, s *service.Service) error {
	removed, err := s.Uninstall(ctx)
	if err != nil {
		return err
	}
	text := "The service is not installed."
	if removed {
		text = "Stopped the service and removed " + s.File + ". Your data is untouched."
	}
	return c.print(text, map[string]any{"removed": removed, "file": s.File})
}

// printServiceStatus fails unless the service runs.
func (c *cli) printServiceStatus(status service.Status, err error) error {
	if err != nil {
		return err
	}
	text := "The service is not installed. `crow service install` sets it up."
	details := fmt.Sprintf("\n  Defined in: %s\n  Its log:    %s", status.File, status.Log)
	if status.Running {
		text = "The service is running." + details + "\n" + status.Lifetime +
			"\nThe log has the gateway's address and, until the Nest has a password, a link that sets one."
	} else if status.Installed {
		text = "The service is installed, but not running (" + status.State + ")." + details +
			"\nIf it failed, the log says why: often, another `crow serve` has the port. `crow service install` starts it again."
	}
	if err := c.print(text, status); err != nil || status.Running {
		return err
	}
	return errReported
}
