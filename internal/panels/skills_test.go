package panels_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/internal/apptest"
)

const skillsPage = "/dashboard/skills"

func TestWriteEditAndDeleteASkill(t *testing.T) {
	c := start(t)
	page := c.Page(skillsPage).Submit("Create skill", args{"name": "Чай Review", "text": "Ask <b>how</b> it went."})
	c.Want(c.Page(skillsPage).Within("чай-review").Text, "Ask <b>how</b> it went.", "Yours")
	page = page.Submit("Save", args{"text": "Ask why."})
	c.Want(page.Value("text"), "Ask why.")
	c.WantNo(page.Submit("Delete", nil).Submit("Confirm", nil).Text, "Ask why.")
}

func TestOverrideAndReset(t *testing.T) {
	c := start(t)
	page := c.Page(skillsPage).Click("memory-management").Submit("Save", nil)
	c.WantNo(page.Text, "Your version")
	page = page.Submit("Save", args{"text": "Remember less."})
	c.Want(page.Text, "Your version", "The original")
	c.Want(page.Submit("Reset", nil).Submit("Confirm", nil).Value("text"), "crow_store_memory")
}

func TestSkillChangedElsewhere(t *testing.T) {
	c := start(t)
	page := c.Page(skillsPage).Submit("Create skill", args{"name": "tea", "text": "First."})
	c.Page(skillsPage+"/tea").Submit("Save", args{"text": "Theirs."})
	c.Want(page.Submit("Delete", nil).Submit("Confirm", nil).Text, "changed elsewhere")
	page = page.Submit("Save", args{"text": "Mine."})
	c.Want(page.Text, "changed elsewhere", "Theirs.", "Mine.")
	c.Want(c.Page(skillsPage).Text, "Theirs.")
	page = page.Submit("Overwrite with my version", nil)
	c.Want(c.Page(skillsPage).Text, "Mine.")

	c.Page(skillsPage+"/tea").Submit("Delete", nil).Submit("Confirm", nil)
	page = page.Submit("Save", args{"text": "Again."})
	c.Want(page.Text, "(deleted)")
	c.Want(page.Submit("Overwrite with my version", nil).Value("text"), "Again.")
}

func TestBadSkillsAreRefusedWithTheirText(t *testing.T) {
	c := start(t)
	for _, bad := range [][3]string{
		{"../notes", "Kept.", "letters, digits"}, {"?", "Kept.", "letters, digits"}, {"Memory management", "Kept.", "already"},
		{"long", strings.Repeat("é ", 70_000) + "Kept.", "larger than 200 kB"},
	} {
		page := c.Page(skillsPage).Submit("Create skill", args{"name": bad[0], "text": bad[1]})
		c.Want(page.Text, bad[2], "Kept.")
	}
	c.Want(c.TryPage(skillsPage+"/..%2Fnotes").Text, "no skill")
	if _, err := os.Stat(filepath.Join(apptest.Of(c).Config.Home, "skills")); err == nil {
		t.Error("something was written")
	}
}
