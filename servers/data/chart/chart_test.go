package chart_test

import (
	"encoding/json"
	"encoding/xml"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/data/chart"
	"github.com/crow-mcp/crow/servers/data/dataset"
)

// draw takes the rows of the columns x, y and z as JSON.
func draw(t *testing.T, config, rows string) (string, error) {
	t.Helper()
	result := dataset.Result{Columns: []string{"x", "y", "z"}}
	if err := json.Unmarshal([]byte(rows), &result.Rows); err != nil {
		t.Fatal(err)
	}
	c, err := chart.Parse(config)
	if err != nil {
		return "", err
	}
	plot, err := chart.New("T", c, result)
	return plot.SVG(), err
}

func TestDraws(t *testing.T) {
	for name, c := range map[string]struct{ config, rows, want string }{
		"bars in proportion":  {``, `[["a",4,0],["b",1,0]]`, `width="76.00%".*a: 4.*width="19.00%".*b: 1`},
		"a negative bar":      {``, `[["a",-1,0],["b",3,0]]`, `x="0.00%" y="\S+" width="19.00%".*x="19.00%" y="\S+" width="57.00%"`},
		"next numeric column": {``, `[["a","text",7]]`, `chart of z by x`},
		"grouped bars":        {`{"chart_type":"grouped_bar","x_field":"X","y_fields":["y","z"]}`, `[["a",1,2]]`, `a, y: 1.*a, z: 2`},
		"series by a column":  {`{"chartType":"scatter","colorField":"z"}`, `[[1,2,"p"],[2,3,"q"]]`, `1, p: 2.*2, q: 3`},
		"dates keep distance": {`{"type":"line"}`, `[["2027-01-11",1,0],["2027-01-01",1,0],["2027-01-02",1,0]]`, `M12.00 \S+L20.50 \S+L97.00`},
		"a NULL is a gap":     {`{"type":"line"}`, `[[0,1,0],[1,null,0],[2,3,0]]`, `d="M12.00 \S+M97.00.*Left out for a NULL: 1 value`},
		"round ticks":         {`{"type":"line"}`, `[[2021,0.1,0],[2023,0.62,0]]`, `>0.3<.*>0.7<.*>2021<.*>2022<.*>2023<`},
		"no rows":             {`{"type":"line"}`, `[]`, `no values to draw`},
	} {
		if svg, err := draw(t, c.config, c.rows); err != nil || !regexp.MustCompile(c.want).MatchString(svg) {
			t.Errorf("%s: %v\n%s", name, err, svg)
		}
	}
}

func TestRefuses(t *testing.T) {
	for _, c := range []struct{ config, rows, want string }{
		{`{"type":"pie"}`, `[]`, `no "pie" chart`},
		{`[1]`, `[]`, "must be a JSON object"},
		{`{"xCol":3}`, `[]`, "xCol cannot be a JSON number"},
		{`{"yCol":"total"}`, `[]`, `no column "total", only "x, y, z"`},
		{``, `[["a",1,0],["b","n/a",0]]`, `"n/a" in row 2`},
		{``, `[["a","b","c"]]`, "another of numbers"},
		{``, "[" + strings.Repeat(`["a",1,0],`, 400) + `["a",1,0]]`, "would have 401"},
		{`{"groupCol":"z"}`, `[[0,0,1],[0,0,2],[0,0,3],[0,0,4],[0,0,5],[0,0,6],[0,0,7],[0,0,8],[0,0,9]]`, "8 series"},
	} {
		if _, err := draw(t, c.config, c.rows); crow.KindOf(err) != crow.Invalid || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.config, err, c.want)
		}
	}
}

func TestAnyDataStaysInsideWellFormedSVG(t *testing.T) {
	number := rapid.OneOf(rapid.Just(dataset.Value{}), rapid.Map(rapid.Float64Range(-1e300, 1e300), func(f float64) dataset.Value {
		return dataset.Value{Kind: dataset.Number, Raw: strconv.FormatFloat(f, 'g', -1, 64)}
	}))
	text := rapid.Map(rapid.String(), func(s string) dataset.Value { return dataset.Value{Kind: dataset.Text, Raw: s + `"><b>`} })
	across := regexp.MustCompile(` (?:x|x1|width)="([^"]*)%"`)
	property.Check(t, func(t *rapid.T) {
		result := dataset.Result{Columns: []string{"<b>", "y"}}
		for _, x := range rapid.SliceOf(rapid.SampledFrom([]*rapid.Generator[dataset.Value]{number, text}).Draw(t, "kind")).Draw(t, "x") {
			result.Rows = append(result.Rows, []dataset.Value{x, number.Draw(t, "y")})
		}
		kind := rapid.SampledFrom([]string{chart.Bar, chart.Line, chart.Scatter}).Draw(t, "type")
		plot, err := chart.New(`"<b>`, chart.Config{Type: kind, Y: []string{"y"}}, result)
		svg := plot.SVG()
		if err != nil || xml.Unmarshal([]byte(svg), new(struct{})) != nil || strings.Contains(svg, "<b>") || strings.Contains(svg, `"NaN`) {
			t.Fatalf("%v\n%s", err, svg)
		}
		for _, match := range across.FindAllStringSubmatch(svg, -1) {
			if share, err := strconv.ParseFloat(match[1], 64); err != nil || !(share >= 0 && share <= 100) {
				t.Fatalf("%s lies outside", match[0])
			}
		}
	})
}
