package consulting_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/consulting"
)

const panel = "/dashboard/consulting"

func TestPageAddsMovesAndEdits(t *testing.T) {
	c := crowtest.New(t, consulting.New)
	page := c.Page(panel)
	c.Want(page.Text, "No prospects yet")
	page = page.Submit("Add", crowtest.Args{"name": "Elm <Hill>", "tea_id": "a/b&c"})
	c.Want(page.Submit("Add", crowtest.Args{"name": "Another", "tea_id": "a/b&c"}).Text, "has this id already")

	page = page.Submit("Move", crowtest.Args{"stage": "engaged"})
	c.Want(page.Text, "Engaged 1 Elm <Hill>")
	editing := page.Click("Elm")
	c.Want(editing.Submit("Save", crowtest.Args{"notes": "Call in May"}).Text, "Prospect saved.", "No prospectus yet")
	c.Want(editing.Submit("Save", crowtest.Args{"notes": "Call in June"}).Text, "elsewhere", "Call in May")
	c.Want(c.Call("consulting_get", crowtest.Args{"tea_id": "a/b&c"}), "Call in May", "engaged")
}

func TestPageShowsAProspectusAsInertProse(t *testing.T) {
	c := crowtest.New(t, consulting.New)
	c.Call("consulting_promote", crowtest.Args{"name": "Elm Hill", "tea_id": "7"})
	markdown := "# Offer\n\n**Fair** <b>terms</b> ![logo](https://example.org/a.png)\n\n<div>raw</div>\n\n| Fee |\n|--:|\n| 9 |\n\n"
	c.Call("consulting_write_prospectus", crowtest.Args{"tea_id": "7", "markdown": markdown + strings.Repeat("More. ", 40)})
	page := c.Page(panel + "/1")
	c.Want(page.HTML, "<h2>Offer</h2>", "<strong>Fair</strong>", `<td align="right">9</td>`)
	c.Want(page.Text, "<b>terms</b>", "![logo](https://example.org/a.png)", "<div>raw</div>")
}

func TestPageShowsATangledProspectusAsTyped(t *testing.T) {
	c := crowtest.New(t, consulting.New)
	c.Call("consulting_promote", crowtest.Args{"name": "Elm Hill", "tea_id": "7"})
	for _, knot := range []string{
		strings.Repeat("|a", 400) + "\n" + strings.Repeat("|-", 400) + strings.Repeat("\nb", 400), strings.Repeat(">", 201), strings.Repeat("a* _", 1501),
	} {
		c.Call("consulting_write_prospectus", crowtest.Args{"tea_id": "7", "markdown": "# <b>Offer</b>\n\n" + knot})
		c.Want(c.Page(panel+"/1").Text, "# <b>Offer</b>")
	}
}

func TestPageListsAllOfALongStage(t *testing.T) {
	c := crowtest.New(t, consulting.New)
	for i := range 55 {
		c.Call("consulting_promote", crowtest.Args{"name": fmt.Sprintf("School %d.", i), "tea_id": fmt.Sprint(i)})
	}
	c.Want(c.Page(panel).Click("See all 55").Click("Next").Text, "School 0.", "51–55 of 55")
}
