package skills_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/skills"
	"github.com/crow-mcp/crow/servers/consulting"
	"github.com/crow-mcp/crow/servers/data"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/projects"
)

type home struct {
	*crowtest.Crow
	t testing.TB
}

func start(t testing.TB) home {
	return home{crowtest.New(t, memory.New, projects.New, consulting.New, data.New), t}
}

func (h home) put(file, text string) {
	path := filepath.Join(apptest.Of(h).Config.Home, file)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		h.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		h.t.Fatal(err)
	}
}

func (h home) bundle(id, file, text string) {
	h.put("bundles/"+id+"/manifest.json", fmt.Sprintf(`{"id": %q, "name": "A", "description": "B", "category": "c", "type": "skill", "skills": [%q]}`, id, file))
	h.put("bundles/"+id+"/"+file, text)
}

func (h home) all(caller crow.Caller) []skills.Skill {
	all, err := apptest.Of(h).Skills.All(crow.WithCaller(h.t.Context(), caller), nil)
	if err != nil {
		h.t.Fatal(err)
	}
	return all
}

// seen returns each skill as "[NAME ORIGIN] BODY".
func (h home) seen(caller crow.Caller) string {
	return strings.Join(crow.Map(h.all(caller), func(s skills.Skill) string { return fmt.Sprintf("[%s %s] %s", s.Name, s.Origin, s.Body) }), "\n")
}

func TestBuiltInSkillsNameRealTools(t *testing.T) {
	h := start(t)
	all := h.all(crow.Caller{})
	if len(all) != len(apptest.Of(h).Catalog.Servers())+1 {
		t.Errorf("got %d skills", len(all))
	}
	for _, s := range all {
		if s.Problem != "" || len(s.Triggers) == 0 || len(s.Body) > 2000 {
			t.Errorf("got %+v", s)
		}
		for _, match := range regexp.MustCompile("`crow_(\\w+)`").FindAllStringSubmatch(s.Body, -1) {
			if a, err := apptest.Of(h).Catalog.Resolve("", match[1]); match[1] != s.Server && match[1] != "tools" && (err != nil || a.Short != match[1]) {
				t.Errorf("%s names %s", s.Name, match[0])
			}
		}
	}
}

func TestLayers(t *testing.T) {
	h := start(t)
	h.bundle("tea", "skills/brewing.md", "Steep it.")
	h.bundle("urn", "brewing.md", "Boil it.")
	h.bundle("kiln", "./docs/SKILL.md", "Fire it.")
	h.bundle("sales", "consulting.md", "Sell it.")
	h.put("bundles/broken/manifest.json", "{")
	h.put("skills/Memory Management.MD", "Mine.")
	h.put("skills/data-backends.md", strings.Repeat("x", skills.MaxSize+1))
	h.put("skills/.hidden.md", "Swap.")
	h.Want(h.seen(crow.Caller{}), "[brewing bundle] Steep", "[brewing-2 bundle] Boil", "[kiln bundle] Fire", "[consulting bundle] Sell",
		"[memory-management owner] Mine.", "[data-backends built-in]", "| brewing | Steep it. |")
	h.WantNo(h.seen(crow.Caller{}), "crow_store_memory", "Swap")
	h.Want(h.Page("/dashboard/skills").Within("data-backends").Text, "larger than 200 kB")

	h.put("skills/brewing.md", "Cold.")
	h.put("skills/superpowers.md", "My index.")
	h.Want(h.seen(crow.Caller{}), "[brewing owner] Cold.", "[superpowers owner] My index.")
}

func TestABundleReadsOnlyItsOwnFolder(t *testing.T) {
	h := start(t)
	h.bundle("up", "../../private.md", "swordfish")
	h.bundle("link", "a.md", "")
	link := filepath.Join(apptest.Of(h).Config.Home, "bundles", "link", "a.md")
	if os.Remove(link) != nil || os.Symlink("../../private.md", link) != nil {
		t.Fatal("cannot make the link")
	}
	h.WantNo(h.seen(crow.Caller{}), "swordfish")
}

func TestLimits(t *testing.T) {
	h := start(t)
	h.bundle("tea", "brewing.md", "Steep it.")
	for _, file := range []string{"diary", "memory-management", "superpowers"} {
		h.put("skills/"+file+".md", "swordfish")
	}
	seen := h.seen(crow.Caller{Only: []string{"memory", "projects/add_note"}})
	h.Want(seen, "[memory-management built-in]", "[superpowers generated]")
	h.WantNo(seen, "swordfish", "diary", "research-pipeline", "brewing")
	h.WantNo(h.seen(crow.Caller{ReadOnly: true})+h.seen(crow.Caller{Projects: []crow.ID{1}}), "swordfish", "diary", "brewing")
}

func TestBest(t *testing.T) {
	all := start(t).all(crow.Caller{})
	for request, want := range map[string]string{
		"Remembering my sister's birthday": "memory-management", "cite these papers": "research-pipeline", "draw a chart": "data-backends",
		"what skills are there?": "superpowers", "turn on the lights": "", "": "", "use it to find a request": "",
	} {
		if got, _ := skills.Best(all, request); got.Name != want {
			t.Errorf("%q: got %q", request, got.Name)
		}
	}
}

func BenchmarkFindAmongBundles(b *testing.B) {
	for _, n := range []int{0, 50, 500} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			h := start(b)
			for i := range n {
				h.bundle(fmt.Sprint("b", i), fmt.Sprint("s", i, ".md"), "---\ndescription: Brew tea.\ntriggers: [tea, pot]\n---\n"+strings.Repeat("Steep it.\n", 200))
			}
			for b.Loop() {
				skills.Best(h.all(crow.Caller{}), "cite this paper")
			}
		})
	}
}
