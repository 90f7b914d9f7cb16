package crowcmd

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/app"
	"github.com/crow-mcp/crow/internal/catalog"
	"github.com/crow-mcp/crow/internal/params"
)

// maxStdin bounds the arguments that `crow call` reads from standard input.
const maxStdin = 8 << 20

func (c *cli) callCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "call ACTION [key=value ... | JSON | -]",
		Short: "Call a tool from the command line",
		Long: `Call a tool, just as a client would. Give its parameters as key=value words, as
one JSON object, or as "-" for a JSON object on standard input. With no action,
list the actions; discover finds one by its purpose. The tool of an integration
or backend is server/tool.`,
		Example: `  crow call store_memory content="Bins go out on Tuesday" tags=home,chores
  crow call search_memories query=bins --json
  crow call update_memory '{"id": 1, "importance": 8}'
  crow call discover query="remind me tomorrow"
  crow call time/get_current_time timezone=Europe/Oslo`,
		ValidArgsFunction: c.completeCall,
		RunE: c.withApp(func(ctx context.Context, a *app.App, words []string) error {
			if len(words) == 0 {
				return c.listActions(asOwner(ctx), a)
			}
			action, err := a.Surfaces.Find(asOwner(ctx), words[0])
			if err != nil {
				return err
			}
			args, err := c.arguments(words[1:])
			if err != nil {
				return err
			}
			reply := a.Catalog.CallWith(asOwner(ctx), action, args)
			if reply.Passed != nil {
				return c.printPassed(reply)
			} else if reply.Err != nil {
				return reply.Err
			}
			return c.print(reply.Text, reply.Data)
		}),
	}
}

// printPassed prints an outside tool's answer: its text, without what could
// drive a terminal, and a line for each part that is not text.
func (c *cli) printPassed(reply catalog.Reply) error {
	text := withoutControls(reply.Text, "\n\t")
	if reply.Err != nil {
		return crow.Errorf(crow.KindOf(reply.Err), "%s", text)
	}
	for _, raw := range reply.Passed.Content {
		var part struct{ Type string }
		if json.Unmarshal(raw, &part) == nil && part.Type != "text" && (crow.OutsideResult{Content: []json.RawMessage{raw}}).Text() == "" {
			text += fmt.Sprintf("\n[Content of type %.30q: --json gives it.]", part.Type)
		}
	}
	return c.print(text, reply.Data)
}

// withoutControls drops the control characters that are not in keep.
func withoutControls(text, keep string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !strings.ContainsRune(keep, r) {
			return -1
		}
		return r
	}, text)
}

func asOwner(ctx context.Context) context.Context {
	return crow.WithCaller(ctx, crow.Caller{Name: "command line", Via: "cli"})
}

func (c *cli) arguments(words []string) (args params.Args, err error) {
	for _, word := range words {
		var more params.Args
		name, value, paired := strings.Cut(word, "=")
		switch {
		case word == "-":
			more, err = c.argumentsFromStdin()
		case strings.HasPrefix(strings.TrimSpace(word), "{"):
			more, err = params.Parse([]byte(word), "the argument")
		case paired:
			more = make(params.Args, 1)
			more[0], err = params.Text(name, value)
		default:
			err = crow.Errorf(crow.Invalid, `%.60q is neither key=value nor a JSON object; quote a value that has spaces, as in content="two words"`, word)
		}
		if err != nil {
			return nil, err
		}
		args = append(args, more...)
	}
	return args, nil
}

func (c *cli) argumentsFromStdin() (params.Args, error) {
	text := transform.NewReader(c.stdin, encodings.BOMOverride(transform.Nop)) // as Windows saves and pipes it
	input, err := io.ReadAll(io.LimitReader(text, maxStdin+1))
	if err != nil {
		return nil, err
	} else if len(input) > maxStdin {
		return nil, crow.Errorf(crow.Invalid, "standard input is larger than %d MiB", maxStdin>>20)
	}
	return params.Parse(input, "standard input")
}

func (c *cli) listActions(ctx context.Context, a *app.App) error {
	outside, err := a.Catalog.Outside(ctx)
	if err != nil {
		return err
	}
	var lines []string
	for _, s := range slices.Concat(a.Catalog.Servers(), outside) {
		for _, action := range s.Actions {
			lines = append(lines, action.Line())
		}
	}
	return c.print(strings.Join(lines, "\n"), lines)
}

// completeCall offers the actions, and then the chosen one's parameters.
func (c *cli) completeCall(_ *cobra.Command, words []string, _ string) (choices []string, _ cobra.ShellCompDirective) {
	a, err := c.declare()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	if len(words) == 0 {
		for _, s := range a.Catalog.Servers() {
			for _, action := range s.Actions {
				choices = append(choices, cobra.CompletionWithDesc(action.Short, action.Summary))
			}
		}
		return choices, cobra.ShellCompDirectiveNoFileComp
	}
	if action, err := a.Catalog.Resolve("", words[0]); err == nil {
		for _, field := range action.Params.Fields {
			choices = append(choices, cobra.CompletionWithDesc(field.Name+"=", field.Doc))
		}
	}
	return choices, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}
