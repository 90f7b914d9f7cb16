package crowcmd

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"

	"github.com/spf13/cobra"

	"github.com/crow-mcp/crow/internal/app"
	"github.com/crow-mcp/crow/internal/embed"
)

func (c *cli) modelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "model",
		Short: "Download or check the model that searches by meaning",
		Long: "Crow searches by meaning with a small model, and by keywords alone without it. CROW_MODEL chooses it:\n" +
			"default, multilingual, off, a Hugging Face model as owner/name, a folder, or an OpenAI-compatible address.",
		Example: "  crow model pull\n  crow model status",
		Args:    cobra.NoArgs,
		RunE:    c.withModel(c.printModel),
	}
	cmd.AddCommand(&cobra.Command{
		Use:   "pull",
		Short: "Download the model, or check and repair its files",
		Args:  cobra.NoArgs,
		RunE: c.withModel(func(ctx context.Context, source *embed.Source) error {
			if err := source.Pull(ctx, c.stderr); err != nil {
				return err
			}
			return c.printModel(ctx, source)
		}),
	}, &cobra.Command{
		Use:   "status",
		Short: "Try the model, and fail unless it works or is off",
		Args:  cobra.NoArgs,
		RunE:  cmd.RunE,
	})
	return cmd
}

func (c *cli) withModel(run func(context.Context, *embed.Source) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		a, err := c.declare()
		if err != nil {
			return err
		}
		source := embed.NewSource(a.Config.Getenv)
		defer source.Close()
		return run(cmd.Context(), source)
	}
}

type modelStatus struct {
	Model      string `json:"model"`
	Place      string `json:"place,omitempty"`
	Ready      bool   `json:"ready"`
	Dimensions int    `json:"dimensions,omitempty"`
	Reason     string `json:"reason,omitempty"`
}

func (c *cli) printModel(ctx context.Context, source *embed.Source) error {
	status := modelStatus{Model: source.Describe(), Place: source.Place()}
	text := "Model: " + status.Model + "\n"
	if status.Place != "" {
		text += "Place: " + status.Place + "\n"
	}
	dimensions, problem := tryModel(ctx, source)
	if problem == nil {
		status.Ready, status.Dimensions = true, dimensions
		text += fmt.Sprintf("Search by meaning is ready, with vectors of %d dimensions.", dimensions)
	} else {
		status.Reason = problem.Error()
		text += "Search works by keywords only, because " + status.Reason + "."
	}
	if err := c.print(text, status); err != nil || problem == nil || errors.Is(problem, embed.ErrOff) {
		return err
	}
	return errReported
}

// tryModel does what a search does, and returns the size of a vector.
func tryModel(ctx context.Context, source *embed.Source) (dimensions int, err error) {
	model, err := source.Model()
	if err != nil {
		return 0, err
	}
	vectors, err := model.Embed(ctx, []string{"Does it work?"}, embed.Question)
	if err != nil {
		return 0, err
	}
	_, _, err = model.Scale(ctx)
	return len(vectors[0]), err
}

// fetchModel downloads the model if it is missing. Crow works without it, so a failure is only told.
func (c *cli) fetchModel(ctx context.Context, a *app.App) {
	source := embed.NewSource(a.Config.Getenv)
	if !source.Missing() {
		return
	}
	if err := source.Pull(ctx, c.stderr); err == nil {
		fmt.Fprintln(c.stderr, "The model for search by meaning is downloaded.")
	} else if ctx.Err() == nil {
		fmt.Fprintf(c.stderr, "crow: %v\nSearch works by keywords meanwhile. To try again, run `crow model pull`.\n", err)
	}
}

// shareModel lets the stdio entries find the model that this process would use.
// Clients start Crow without the shell's environment.
func (s *clientSetup) shareModel() {
	if s.http || embed.NewSource(s.app.Config.Getenv).Place() == "" {
		return
	}
	for _, entry := range s.change.Entries {
		maps.Copy(entry.Env, modelPlaces())
	}
	if os.Getenv("CROW_MODEL") != "" {
		s.notes = append(s.notes, "Clients do not see this shell's CROW_MODEL: set it in "+s.app.Config.EnvFile()+".")
	}
}

// modelPlaces returns the variables with which this process's environment moves the model.
func modelPlaces() map[string]string {
	places := map[string]string{}
	for _, name := range []string{"CROW_MODEL_DIR", "XDG_CACHE_HOME"} {
		if dir := os.Getenv(name); dir != "" {
			places[name] = dir
		}
	}
	return places
}
