package nest_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/property"
)

const (
	list  = "/dashboard/recipes"
	first = list + "/1"
)

func start(t testing.TB) (*crowtest.Crow, *kitchen) {
	k := &kitchen{}
	return crowtest.NewWith(t, map[string]string{"CROW_TIMEZONE": "Asia/Tokyo"}, k.declare), k
}

func stored(c *crowtest.Crow, id crow.ID) (r recipe) {
	c.Data("get_recipe", crow.Args{"id": id}, &r)
	return r
}

func want[T comparable](t *testing.T, got, expected T) {
	t.Helper()
	if got != expected {
		t.Errorf("got %#v, want %#v", got, expected)
	}
}

func TestAFormCallsItsToolAndOffersUndo(t *testing.T) {
	c, _ := start(t)
	page := c.Page(list + "?course=soup")
	c.Want(page.HTML, `maxlength="40"`, "Ingredients and method", `<option value="main_dish" selected>Main dish`)
	page = page.Submit("Save", crow.Args{"title": "<b>Dal</b>", "steps": "Soak.\nBoil.", "vegan": false})
	want(t, page.Path, first)
	want(t, stored(c, 1).draft, draft{"<b>Dal</b>", "Soak.\nBoil.", "main_dish", false})
	c.Want(page.Text, "Recipe saved.", "<b>Dal</b>", "10 Mar 2027, 21:00, just now")
	c.WantNo(c.Page(first).Text, "Recipe saved.")

	page = page.Submit("Undo", nil)
	want(t, page.Status, http.StatusOK)
	c.Fail(crow.NotFound, "get_recipe", crow.Args{"id": 1})
	page.Submit("Undo", nil)
	want(t, stored(c, 1).Title, "<b>Dal</b>")
}

func TestAnErrorKeepsWhatWasTyped(t *testing.T) {
	c, _ := start(t)
	page := c.Page(list).Submit("Save", crow.Args{"title": strings.Repeat("x", 41), "steps": "\nStir.", "course": "soup", "vegan": false})
	want(t, page.Status, http.StatusUnprocessableEntity)
	want(t, page.Value("steps")+page.Value("course")+page.Value("vegan"), "\nStir.soup")
	c.Want(page.HTML, "<details open", `aria-invalid="true"`, `role="alert">Name is too long: 41 characters`)
	c.WantNo(page.HTML, "Usage", "notice bad")

	page = page.Submit("Save", crow.Args{"title": "Stone soup"})
	want(t, page.Status, http.StatusConflict)
	c.Want(page.Within("Ingredients").Text, "That is not food.")
	page.Submit("Save", crow.Args{"title": "Leek soup"})
	want(t, stored(c, 1).draft, draft{"Leek soup", "\nStir.", "soup", false})
}

func TestAGateAsksWithNoTimeLimitAndAgainIfThePreviewChanged(t *testing.T) {
	c, _ := start(t)
	c.Call("add_recipe", crow.Args{"title": "Dal"})
	page := c.Page(list).Within("Dal").Submit("Delete", nil)
	c.Want(page.Text, "This deletes Dal.")
	c.Call("update_recipe", crow.Args{"id": 1, "title": "Pho"})
	page = page.Submit("Confirm", nil)
	c.Want(page.Text, "This deletes Pho.")
	want(t, stored(c, 1).Title, "Pho")

	c.Advance(time.Hour)
	page = page.Submit("Confirm", nil)
	c.Want(page.Text, "Recipe deleted. Undo")
	c.WantNo(page.Text, "Pho")
	c.Want(page.Submit("Undo", nil).Text, "Pho")
}

func TestAnEditMadeElsewhereIsShownBeforeItIsOverwritten(t *testing.T) {
	c, k := start(t)
	c.Call("add_recipe", crow.Args{"title": "Dal", "steps": "Boil."})
	page := c.Page(first)
	k.beforeWrite = func() { c.Call("update_recipe", crow.Args{"id": 1, "title": "Red dal", "steps": "Simmer."}) }

	page = page.Submit("Save", crow.Args{"title": strings.Repeat("x", 41), "steps": "Fry."})
	want(t, page.Status, http.StatusUnprocessableEntity)
	page = page.Submit("Save", crow.Args{"title": "Dal"}) // the other edit lands at the last moment
	want(t, page.Status, http.StatusConflict)
	c.Want(page.Text, "changed elsewhere", "The other version Simmer.")
	want(t, page.Value("title")+page.Value("steps"), "Red dalFry.")
	want(t, stored(c, 1).Steps, "Simmer.")

	c.Want(page.Submit("Overwrite", nil).Text, "Recipe updated.")
	want(t, stored(c, 1).Title+stored(c, 1).Steps, "Red dalFry.")
}

func TestAnotherErrorDoesNotHideAnEditMadeElsewhere(t *testing.T) {
	c, _ := start(t)
	c.Call("add_recipe", crow.Args{"title": "Dal"})
	page := c.Page(first)
	c.Call("update_recipe", crow.Args{"id": 1, "title": "Pho"})
	page = page.Submit("Save", crow.Args{"title": strings.Repeat("x", 41)}).Submit("Save", crow.Args{"title": "Stew"})
	c.Want(page.Text, "The other version Pho")
}

func TestTextSurvivesTheLossOfItsItem(t *testing.T) {
	c, _ := start(t)
	c.Call("add_recipe", crow.Args{"title": "Dal"})
	page := c.Page(first)
	c.Confirm("delete_recipe", crow.Args{"id": 1})
	page = page.Submit("Save", crow.Args{"steps": "An hour's writing."})
	want(t, page.Status, http.StatusNotFound)
	c.Want(page.Text, "There is no recipe #1.", "An hour's writing.")
}

func TestAnEmptiedFieldIsCleared(t *testing.T) {
	c, _ := start(t)
	c.Call("add_recipe", crow.Args{"title": "Dal", "steps": "Boil."})
	c.Page(first).Submit("Save", crow.Args{"steps": "", "vegan": false})
	want(t, stored(c, 1).draft, draft{Title: "Dal", Course: "main_dish"})
}

func TestSavingAnUntouchedFormChangesNothing(t *testing.T) {
	c, _ := start(t)
	piece := rapid.SampledFrom([]string{"\r\n", "\n", "\r", " ", "\t", "a", "ש", "&amp;", `"`, "</textarea>", "<!--notice-->", "+", "\u2028"})
	property.Check(t, func(rt *rapid.T) {
		text := func(name string) string { return strings.Join(rapid.SliceOfN(piece, 0, 3).Draw(rt, name), "") }
		id := c.Create("add_recipe", crow.Args{"title": text("title") + "x", "steps": text("steps")})
		before := stored(c, id)
		page := c.Page(fmt.Sprint(list, "/", id)).Submit("Save", nil)
		if after := stored(c, id); after != before || !strings.Contains(page.Text, "Nothing was changed.") {
			rt.Fatalf("%#v became %#v: %s", before, after, page.Text)
		}
	})
}
