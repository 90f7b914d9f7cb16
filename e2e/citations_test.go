package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/e2e/harness"
	"github.com/crow-mcp/crow/servers/projects/bibfile"
	"github.com/crow-mcp/crow/servers/projects/cite"
)

const (
	referencesFile  = "testdata/citations/references.json"
	differencesFile = "testdata/citations/differences.json"
)

// A difference is a place where Crow departs from pandoc. Form is "list" for an entry
// of the reference list, "in-text", or "order" for an entry that is sorted elsewhere.
type difference struct {
	Style  cite.Style `json:"style"`
	Form   string     `json:"form"`
	ID     string     `json:"id"`
	Crow   string     `json:"crow,omitempty"`
	Pandoc string     `json:"pandoc,omitempty"`
}

// A rendering is all that one processor makes of the references in one style.
type rendering struct {
	order []string
	forms map[string]map[string]string // by form and id
}

// TestCitationsAgreeWithPandoc compares every reference, in-text citation and the
// order of the list with what pandoc makes of the official CSL styles.
func TestCitationsAgreeWithPandoc(t *testing.T) {
	t.Parallel()
	ids, entries := readReferences(t)
	var reasons []struct {
		Why   string
		Cases []difference
	}
	readJSON(t, differencesFile, &reasons)
	explained := map[difference]bool{}
	for _, reason := range reasons {
		for _, d := range reason.Cases {
			explained[d] = reason.Why != ""
		}
	}
	identical := map[string]int{} // by form
	for style, file := range map[cite.Style]string{
		cite.APA:     "apa.csl",
		cite.MLA:     "modern-language-association.csl",
		cite.Chicago: "chicago-shortened-notes-bibliography.csl",
	} {
		ours, theirs := renderWithCrow(t, style, ids, entries), renderWithPandoc(t, file, ids)
		same := map[string]int{}
		for form := range theirs.forms {
			for _, id := range ids {
				d := difference{style, form, id, ours.forms[form][id], theirs.forms[form][id]}
				if d.Crow == d.Pandoc {
					same[form]++
					identical[form]++
				} else if !explained[d] {
					t.Errorf("unexplained: %s %s %s\n  crow: %s\npandoc: %s", style, form, id, d.Crow, d.Pandoc)
				}
				delete(explained, d)
			}
		}
		t.Logf("%s: of %d, %d references and %d in-text citations are identical", style, len(ids), same["list"], same["in-text"])

		moved := func(id string) bool { return explained[difference{Style: style, Form: "order", ID: id}] }
		without := func(order []string, drop func(string) bool) []string {
			return slices.DeleteFunc(slices.Clone(order), drop)
		}
		if a, b := without(ours.order, moved), without(theirs.order, moved); !slices.Equal(a, b) {
			t.Errorf("unexplained order in %s\n  crow: %s\npandoc: %s", style, a, b)
		}
		var needed []string
		for _, id := range ids {
			others := func(other string) bool { return other != id && moved(other) }
			if moved(id) && !slices.Equal(without(ours.order, others), without(theirs.order, others)) {
				needed = append(needed, id)
			}
		}
		for _, id := range needed {
			delete(explained, difference{Style: style, Form: "order", ID: id})
		}
	}
	for _, form := range []string{"list", "in-text"} {
		if total := 3 * len(ids); 100*identical[form] < 95*total {
			t.Errorf("%s: %d of %d are identical, want 95%%", form, identical[form], total)
		}
	}
	for d := range explained {
		t.Errorf("stale explanation in %s: %+v", differencesFile, d)
	}
}

func readJSON(t *testing.T, path string, into any) {
	t.Helper()
	data, err := os.ReadFile(path)
	harness.Must(t, err)
	harness.Must(t, json.Unmarshal(data, into))
}

func readReferences(t *testing.T) (ids []string, entries []cite.Entry) {
	t.Helper()
	var items []json.RawMessage
	readJSON(t, referencesFile, &items)
	for _, item := range items {
		w, err := bibfile.FromCSL(item)
		harness.Must(t, err)
		ids, entries = append(ids, w.Key), append(entries, cite.Entry{Work: w})
	}
	return ids, entries
}

// renderWithCrow has pandoc read Crow's Markdown, so that what is compared is what a reader sees.
func renderWithCrow(t *testing.T, style cite.Style, ids []string, entries []cite.Entry) rendering {
	t.Helper()
	references := cite.Bibliography(style, entries)
	var markdown strings.Builder
	for _, r := range references {
		markdown.WriteString(r.Text + "\n\n" + r.InText + "\n\n")
	}
	blocks := pandoc(t, markdown.String(), "--from=commonmark")
	if len(blocks) != 2*len(references) {
		t.Fatalf("%d references in %s make %d blocks of Markdown", len(references), style, len(blocks))
	}
	out := rendering{forms: map[string]map[string]string{"list": {}, "in-text": {}}}
	for i, r := range references {
		id := ids[r.Index]
		out.forms["in-text"][id] = flatten(blocks[2*i+1])
		if !r.Unlisted {
			out.forms["list"][id], out.order = flatten(blocks[2*i]), append(out.order, id)
		}
	}
	return out
}

func renderWithPandoc(t *testing.T, styleFile string, ids []string) rendering {
	t.Helper()
	folder := os.Getenv("CSL_STYLES")
	if folder == "" {
		t.Fatal("CSL_STYLES must name the folder of the official styles, as it does under .ci/run e2e")
	}
	blocks := pandoc(t, "[@"+strings.Join(ids, "]\n\n[@")+"]\n", "--from=markdown", "--citeproc", "--metadata=lang:en-US",
		"--bibliography="+referencesFile, "--csl="+filepath.Join(folder, styleFile))
	out := rendering{forms: map[string]map[string]string{"list": {}, "in-text": {}}}
	for i, id := range ids {
		out.forms["in-text"][id] = flatten(blocks[i])
	}
	content := func(element any) []any { return element.(map[string]any)["c"].([]any) }
	for _, entry := range content(blocks[len(ids)])[1].([]any) {
		id := strings.TrimPrefix(content(entry)[0].([]any)[0].(string), "ref-")
		if text := flatten(entry); text != "" {
			out.forms["list"][id], out.order = text, append(out.order, id)
		}
	}
	return out
}

// pandoc returns the blocks of the document that pandoc makes of input.
func pandoc(t *testing.T, input string, flags ...string) []any {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "pandoc", append(flags, "--to=json")...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), t.Output()
	output, err := cmd.Output()
	harness.Must(t, err)
	var document struct{ Blocks []any }
	harness.Must(t, json.Unmarshal(output, &document))
	return document.Blocks
}

// flatten returns the text of a part of pandoc's document, with italics in <i>.
// Any other markup shows by its name, and so differs from plain text.
func flatten(node any) string {
	if list, ok := node.([]any); ok {
		var b strings.Builder
		for _, child := range list {
			b.WriteString(flatten(child))
		}
		return b.String()
	}
	element := node.(map[string]any)
	parts, _ := element["c"].([]any)
	switch kind := element["t"].(string); kind {
	case "Str":
		return element["c"].(string)
	case "Space":
		return " "
	case "Emph":
		return "<i>" + flatten(parts) + "</i>"
	case "Para", "Note":
		return flatten(parts)
	case "Div", "Span", "Cite", "Link":
		return flatten(parts[1])
	case "Quoted":
		marks := map[any][2]string{"SingleQuote": {"‘", "’"}, "DoubleQuote": {"“", "”"}}[parts[0].(map[string]any)["t"]]
		return marks[0] + flatten(parts[1]) + marks[1]
	default:
		return "<" + kind + ">"
	}
}

// TestImportedCitationsAreTheSame checks that what pandoc vouches for is what a
// user gets, after the references have passed through an import and the database.
func TestImportedCitationsAreTheSame(t *testing.T) {
	t.Parallel()
	_, entries := readReferences(t)
	file, err := filepath.Abs(referencesFile)
	harness.Must(t, err)
	home := harness.NewHome(t)
	client := home.Stdio("projects")
	client.Call("crow_create_project", args{"name": "Thesis"})
	home.Run("import", "--project", "1", file)
	for _, style := range []cite.Style{cite.APA, cite.MLA, cite.Chicago} {
		answer := client.Call("crow_save_bibliography", args{"project_id": 1, "format": style, "in_text": true})
		saved, err := os.ReadFile(harness.Match(t, answer, `saved to (.+\.md)`))
		harness.Must(t, err)
		rest := string(saved)
		for _, r := range cite.Bibliography(style, entries) {
			if r.Unlisted {
				continue
			}
			if _, after, found := strings.Cut(rest, r.Text+"\nIn text: "+r.InText); found {
				rest = after
			} else {
				t.Errorf("%s lacks, or has out of order: %s %s", style, r.Text, r.InText)
			}
		}
	}
}
