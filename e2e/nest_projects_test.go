package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/e2e/browser"
	"github.com/crow-mcp/crow/e2e/harness"
)

const reefLibrary = `@article{okafor, author = {Okafor, Mara and Lind, Jonas}, title = {Parrotfish grazing and algal cover after bleaching},
  journal = {Reef Letters}, year = 2019, volume = 12, number = 3, pages = {45--67}, doi = {10.5555/reef.12},
  abstract = {Where parrotfish grazed, algal cover fell by a third within two seasons.}, keywords = {grazing}}
@book{vale, author = {Vale, Ines}, title = {A Field Guide to Lagoons}, publisher = {Tidewater Press}, year = 2021}
@book{broken, title = {Never closed
`

func TestNestProjectsWithoutJavaScript(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "reef.bib")
	harness.Must(t, os.WriteFile(file, []byte(reefLibrary), 0o600))
	home := harness.NewHome(t)
	home.Run("call", "add_contact", "crow_id=crow:aaaaaaaaaa", "display_name=Ferryman",
		"secp256k1_pubkey=79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798")
	b := browser.Open(t, home)
	b.WithoutJavaScript()
	b.Go("/dashboard/projects")
	b.Fill("Name", "Reef Survey")
	b.Fill("Description", "How grazing fish shape the lagoon's recovery.")
	b.Press("Create")
	b.Press("Import")
	b.Upload("BibTeX", file)
	b.Press("Import file")
	b.Expect("Imported 2 sources.", "1 entry could not be read")
	b.Screenshot("project-import")

	b.Press("Sources")
	b.Screenshot("project-sources")
	b.Press("Parrotfish grazing")
	b.Press("Mark as verified")
	b.Click("Add a note")
	b.Fill("Note", "algal cover fell by a third")
	b.Fill("Type", "Quote")
	b.Press("Save note")
	b.Expect("Found in the source")
	b.Screenshot("project-source")
	b.Press("Edit")
	b.Screenshot("project-source-edit")

	b.Go("/dashboard/projects/1/bibliography")
	b.Fill("Style", "MLA")
	b.Press("Show")
	b.Expect("vol. 12, no. 3")
	b.Screenshot("project-bibliography")
	b.Press("Members")
	b.Fill("Contact", "ferryman")
	b.Press("Add member")
	b.Expect("Ferryman")
	b.Screenshot("project-members")
	b.Press("Audit log")
	b.Expect("source.import", "member.add")
	b.Screenshot("project-audit")
	b.Go("/dashboard/projects")
	b.Expect("2 sources", "1 note")
	b.Screenshot("projects")
	b.Go("/dashboard/projects/1/settings")
	b.Press("Archive")
	b.Expect("is archived")
}

func TestNestProjectsKeepHostileTextAsText(t *testing.T) {
	t.Parallel()
	b := browser.Open(t, harness.NewHome(t))
	b.Go("/dashboard/projects")
	fillHostile(b.Scope, "Name", "Description", "Tags")
	b.Press("Create")
	b.Press("Add a source")
	b.Click("Enter it by hand")
	fillHostile(b.Row("Enter it by hand"), "Title", "Authors", "Journal", "Volume", "Issue", "Pages", "Publisher", "Edition", "ISBN", "Editors",
		"Tags", "Summary", "Abstract", "Full text", "Your own APA", "How you found it")
	b.Fill("URL", "javascript:"+browser.Hostile)
	b.Press("Save")
	b.Expect("javascript:" + browser.Hostile)
	b.Fill("Reasons", browser.Hostile)
	b.Press("Mark as verified")
	b.Click("Add a note")
	fillHostile(b.Scope, "Note", "Title", "Tags")
	b.Fill("Type", "Quote")
	b.Press("Save note")
	for _, path := range []string{
		"", "/1/sources", "/1/notes", "/1/bibliography", "/1/members", "/1/audit", "/1/import", "/1/settings",
		"/sources/1/edit", "/notes/1/edit", "/notes/1",
	} {
		b.Go("/dashboard/projects" + path)
		if !strings.HasSuffix(path, "/edit") {
			b.Expect(browser.Hostile)
		}
	}
	b.Press("Delete")
	b.Press("Confirm")
	b.Go("/dashboard/projects/trash?kind=note")
	b.Expect(browser.Hostile)
}

func TestNestConsulting(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t)
	b := browser.Open(t, home)
	b.Go("/dashboard/consulting")
	fillHostile(b.Scope, "Name", "Notes", "County", "Charter status")
	b.Fill("Kind of organisation", "<b data-hostile>")
	b.Fill("Id", "<b data-hostile>")
	b.Press("Add")
	c := home.Stdio("consulting")
	c.Call("crow_consulting_promote", args{"tea_id": "42", "name": "Elm Hill Schools", "county": "Bexar", "total_students": 5200, "stage": "contacted"})
	c.Call("crow_consulting_write_prospectus", args{"tea_id": "<b data-hostile>", "markdown": "# A budget review\n\n" + browser.Hostile +
		"\n\n## Fees\n\n| Part | Days |\n|---|--:|\n| Review | 4 |\n\n" + strings.Repeat("- We look at **every** line of spending.\n", 4)})
	b.Click("Move")
	b.Fill("To stage", "Engaged")
	b.Press("Move")
	b.Screenshot("consulting")
	b.Press(browser.Hostile)
	b.Expect("A budget review", browser.Hostile)
	if stage := b.Value("Stage"); !strings.EqualFold(stage, "engaged") {
		t.Errorf("the stage is %q", stage)
	}
	b.Screenshot("consulting-prospect")
}
