package tabular_test

import (
	"archive/zip"
	"fmt"
	"io"
	"strings"
	"testing"
)

// workbook returns an xlsx file with these rows in its sheets. Its styles are
// 1 a date, 2 a date and time, 3 an id, 4 hours and 5 a red number of days.
func workbook(properties string, sheets ...string) string {
	parts := map[string]string{
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="000\-00"/><numFmt numFmtId="165" formatCode="[Red]0 &quot;days&quot;"/></numFmts>
			<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="22"/><xf numFmtId="164"/><xf numFmtId="46"/><xf numFmtId="165"/></cellXfs></styleSheet>`,
		"xl/sharedStrings.xml": `<sst><si><r><t>ro</t></r><r><t>ok_x000A_s</t></r><rPh><t>guide</t></rPh></si></sst>`,
	}
	var list, links string
	for i, rows := range sheets {
		list += fmt.Sprintf(`<sheet name="Site %d" r:id="s%[1]d"/>`, i)
		links += fmt.Sprintf(`<Relationship Id="s%d" Type="x/worksheet" Target="/xl/%[1]d.xml"/>`, i)
		parts[fmt.Sprintf("xl/%d.xml", i)] = "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"
	}
	parts["xl/workbook.xml"] = "<workbook>" + properties + "<sheets>" + list + "</sheets></workbook>"
	parts["xl/_rels/workbook.xml.rels"] = "<Relationships>" + links + `<Relationship Id="a" Type="x/styles" Target="styles.xml"/>
		<Relationship Id="b" Type="x/sharedStrings" Target="sharedStrings.xml"/></Relationships>`
	var file strings.Builder
	archive := zip.NewWriter(&file)
	for name, content := range parts {
		w, _ := archive.Create(name)
		_, _ = io.WriteString(w, content)
	}
	archive.Close()
	return file.String()
}

// column returns the rows of a sheet with the heading "a" over these cells.
func column(cells ...string) string {
	return `<row><c t="inlineStr"><is><t>a</t></is></c></row><row>` + strings.Join(cells, "</row><row>") + "</row>"
}

func TestWorkbookCells(t *testing.T) {
	for cell, want := range map[string]string{
		`<c t="s"><v>0</v></c>`:                    "'rook\ns'",
		`<c><f>1+0.234</f><v>1.234</v></c>`:        "1.234",
		`<c><v>0.10000000000000001</v></c>`:        "0.1",
		`<c><v>12345678901234567891</v></c>`:       "'12345678901234567891'",
		`<c t="b"><v>1</v></c>`:                    "'TRUE'",
		`<c s="1"><v>45366</v></c>`:                "'2024-03-15'",
		`<c s="1" t="str"><v>soon</v></c>`:         "'soon'",
		`<c s="2"><v>45366.416666666664</v></c>`:   "'2024-03-15 10:00:00'",
		`<c s="3"><v>712</v></c>`:                  "'007-12'",
		`<c s="4"><v>1.5</v></c>`:                  "'36:00:00'",
		`<c s="5"><v>45366</v></c>`:                "45366",
		`<c t="inlineStr"><is><t>007</t></is></c>`: "'007'",
	} {
		check(t, workbook("", column(cell)), "a / "+want, "")
	}
	check(t, workbook(`<workbookPr date1904="1"/>`, column(`<c s="1"><v>43904</v></c>`)), "a / '2024-03-15'", "")
	check(t, workbook("", column(`<c><v>1</v></c>`, `<c><f>A2</f><v/></c>`)), "a / 1", "1 formula with no saved value")
}

func TestEverySheetIsATable(t *testing.T) {
	check(t, workbook("", column(`<c><v>1</v></c>`), "", column(`<c><v>2</v></c>`)), "a / 1 / a / 2", "site_2, 1 row: a INTEGER\nSkipped the empty sheet")
}

func TestBadWorkbooks(t *testing.T) {
	good := column(`<c><v>1</v></c>`)
	refused(t, workbook("", good)[:300], "damaged")
	refused(t, workbook("", good, good+"<row><c><v>1"), `"Site 1"`)
	refused(t, workbook("", column(`<c t="s"><v>9</v></c>`)), "missing")
	refused(t, workbook("", column(`<c r="XFD2"><v>9</v></c>`)), "2000 columns")
	refused(t, workbook("", strings.Repeat(" ", 30<<20)), "unpacks")
	refused(t, workbook("", make([]string, 1001)...), "1001 sheets")
}
