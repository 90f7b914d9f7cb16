package tabular_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/data/dataset"
	"github.com/crow-mcp/crow/servers/data/tabular"
)

// load imports a file and reads back its tables.
func load(t testing.TB, content string) (account tabular.Account, tables []dataset.Result, err error) {
	t.Helper()
	dir := t.TempDir()
	path := filepath.Join(dir, "datasets", "new.db")
	account, err = tabular.Import(context.Background(), "Birds 2024.csv", strings.NewReader(content), path, tabular.Options{})
	if files, _ := os.ReadDir(filepath.Dir(path)); err != nil && len(files) > 0 || len(files) > 1 {
		t.Errorf("the folder holds %v", files)
	}
	for _, table := range account.Tables {
		result, err := dataset.Query(context.Background(), dataset.File(dir, nil, path), "SELECT * FROM "+dataset.SQLite.Quote(table.Name), dataset.Limits{})
		if err != nil || result.Cut == "" && int64(len(result.Rows)) != table.Rows {
			t.Fatalf("read %d of %d rows: %v", len(result.Rows), table.Rows, err)
		}
		tables = append(tables, result)
	}
	return account, tables, err
}

// show writes tables with / between rows, and text in quotes.
func show(tables []dataset.Result) string {
	var lines []string
	for _, table := range tables {
		lines = append(lines, strings.Join(table.Columns, " "))
		for _, row := range table.Rows {
			lines = append(lines, strings.Join(crow.Map(row, func(v dataset.Value) string {
				if v.Kind == dataset.Text {
					return "'" + v.Raw + "'"
				}
				return v.String()
			}), " "))
		}
	}
	return strings.Join(lines, " / ")
}

func check(t *testing.T, content, want, note string) {
	t.Helper()
	account, tables, err := load(t, content)
	if got := show(tables); err != nil || got != want || !strings.Contains(account.String(), note) {
		t.Errorf("%.200q\n got %s\nwant %s\nwith %q in %s\n%v", content, got, want, note, account, err)
	}
}

func refused(t *testing.T, content, cause string) {
	t.Helper()
	if _, _, err := load(t, content); crow.KindOf(err) != crow.Invalid || !strings.Contains(err.Error(), cause) {
		t.Errorf("%.60q: got %v, want %q", content, err, cause)
	}
}

func TestSpellingsOfOneTable(t *testing.T) {
	const clean = "ring,seen,grams\n007,2024-03-15,1250.5\n012,2024-11-02,-20\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, content := range []string{
		clean, wide, "\ufeff" + clean, "```csv\n" + clean + "```",
		strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), strings.ReplaceAll(clean, "\n", ",,\n\n"),
		strings.ReplaceAll(clean, ",", "\t"), strings.ReplaceAll(clean, ",", " , "), strings.ReplaceAll(clean, ",", ",,"),
		"sep=:\n" + strings.ReplaceAll(clean, ",", ":"),
		"Ringed birds,,\n,,\n" + clean, "Station,North\nExported,2024-12-01\nBy,Ana\nPage,1\n\n" + clean, "# by Ana, Bo, Cy\n" + clean,
		clean + "Total,,1230.5\n", clean + "ring,seen,grams\n",
		"ring;seen;grams\n007;15.03.2024;1.250,5\n012;2.11.2024;20-\n",
		"ring,seen,grams\n007,3/15/2024,\"1,250.5\"\n012,11/2/2024,(20)\n",
		"ring|seen|grams\n007|15 Mar 2024|1 250,5\n012|November 2nd, 2024|−２０\n",
		"ring,seen,grams\n\"007\",2024/3/15, \"$1,250.50\"\n012,2024/11/2,-$20",
	} {
		check(t, content, "ring seen grams / '007' '2024-03-15' 1250.5 / '012' '2024-11-02' -20.0", "Table birds_2024, 2 rows")
	}
}

func TestColumnsAndTheirNotes(t *testing.T) {
	for _, c := range [][3]string{
		{"a\n1\n12345678901234567", "a / '1' / '12345678901234567'", "line 3"},
		{"a,b,c,d\n+4930123456,12E3,10.100.200.201,0.1234567890123456789", "a b c d / '+4930123456' '12E3' '10.100.200.201' '0.1234567890123456789'", ""},
		{"a,b\n0.30000000000000004,1.5e-7", "a b / 0.30000000000000004 1.5e-07", ""},
		{"a,b\n1,NA\nn/a,DE", "a b / 1 'NA' / NULL 'DE'", "stored as NULL"},
		{"a;b\n1.234;x", "a b / '1.234' 'x'", "ambiguous"},
		{"a,b\n\"1,234\",x", "a b / '1,234' 'x'", "ambiguous"},
		{"a,b\n1.234,x", "a b / 1.234 'x'", "decimal point"},
		{"a;b\n1.234;0,5", "a b / 1234 0.5", "read as 1234"},
		{"a;b\n1.5;x\n2,5;y", "a b / '1.5' 'x' / '2,5' 'y'", "mixes"},
		{"a\n$5\n€6", "a / '$5' / '€6'", "unit differs"},
		{"a\n1,5\n2,25", "a / 1.5 / 2.25", ""},
		{"a\n01/02/2024\n03/04/2024", "a / '01/02/2024' / '03/04/2024'", "ambiguous"},
		{"a\n01/02/2024 1:05 pm\n13/04/2024", "a / '2024-02-01 13:05:00' / '2024-04-13'", "read as"},
		{"a\n2024-03-15T10:00:00+01:00", "a / '2024-03-15 10:00:00+01:00'", "read as"},
		{"when\n45366", "when / 45366", "serial dates"},
		{"a\n15/03/24", "a / '15/03/24'", "ambiguous"},
		{"Start date,n\n45366,45366", "Start date n / '2024-03-15' 45366", "serial"},
		{"a,A,,a_2\nw,x,y,z", "a A_2 column_3 a_2_2 / 'w' 'x' 'y' 'z'", "renamed"},
		{",a\n0,x\n1,y", "column_1 a / 0 'x' / 1 'y'", ""},
		{"a,b\n1\n2,x,y\n3,z", "a b column_3 / 1 NULL NULL / 2 'x' 'y' / 3 'z' NULL", "line 3"},
		{"a,b\n1,x,p\n2,y,q", "a b column_3 / 1 'x' 'p' / 2 'y' 'q'", "more cells"},
		{"a,b,\nx,p\ny,q,late\nz,r,ill", "a b column_3 / 'x' 'p' NULL / 'y' 'q' 'late' / 'z' 'r' 'ill'", "more cells"},
		{"a,b,\nx,1\ny,2,late\nz,3,ill", "a b column_3 / 'x' 1 NULL / 'y' 2 'late' / 'z' 3 'ill'", "more cells"},
		{"By,Ana\nPage,1\na,b,c\nx,p,u\ny,q,v", "a b c / 'x' 'p' 'u' / 'y' 'q' 'v'", "Skipped line 2"},
		{"# of eggs,b\nfew,x\nmany,y", "# of eggs b / 'few' 'x' / 'many' 'y'", ""},
		{"# eggs,b\n1,x\n2,y", "# eggs b / 1 'x' / 2 'y'", ""},
		{"Version,Phone no.,Code coverage\n1.10,555 123 456,1.10\n1.1,555 123 457,1.1", "Version Phone no. Code coverage / '1.10' '555 123 456' 1.1 / '1.1' '555 123 457' 1.1", "names a code"},
		{"x,1\ny,2", "column_1 column_2 / 'x' 1 / 'y' 2", "no header"},
		{"land,2023,2024\nx,5,6", "land 2023 2024 / 'x' 5 6", ""},
		{"a,b,c\n,kg,-\nx,1,2\ny,3,4", "a b kg c / 'x' 1 2 / 'y' 3 4", "part of the header"},
		{"firm,n\nBP,1\nEni,2\nTotal,7", "firm n / 'BP' 1 / 'Eni' 2 / 'Total' 7", ""},
		{"a,b\n5\" nail,\"x\r\n\"\"y\"\"\"\n\"Hi\" she said,z", "a b / '5\" nail' 'x\n\"y\"' / '\"Hi\" she said' 'z'", ""},
		{"\"a\"\"); DROP\",b", "a\"); DROP b", "0 rows"},
	} {
		check(t, c[0], c[1], c[2])
	}
}

func TestLastRowDecidesTheType(t *testing.T) {
	var told []int64
	path := filepath.Join(t.TempDir(), "new", "a.db")
	account, err := tabular.Import(t.Context(), "a.csv", strings.NewReader("a,b\n"+strings.Repeat("12,12\n", 100_000)+"012,12"), path,
		tabular.Options{DryRun: true, Progress: func(rows int64) { told = append(told, rows) }})
	if err != nil || !strings.Contains(account.String(), "100001 rows: a TEXT, b INTEGER") || !reflect.DeepEqual(told, []int64{100_000}) {
		t.Errorf("got %s, %v, %v", account, told, err)
	}
	if _, err := os.Stat(filepath.Dir(path)); err == nil {
		t.Error("a dry run made the folder")
	}
}

func TestATableInsideACellDoesNotChooseTheSeparator(t *testing.T) {
	check(t, "id,note,n\n1,\"a\tb\nc\td\ne\tf\",2\n", "id note n / 1 'a\tb\nc\td\ne\tf' 2", "")
}

func TestRefusals(t *testing.T) {
	refused(t, " \n,,\n", "empty")
	refused(t, "a,b\n1,\"open\n2,x\n", "line 2 opens a quote")
	refused(t, "a,b\n1,\"open\n2,\"x\"\n", "line 2 opens a quote")
	refused(t, "a,b\n1,caf\xe9\n", "line 2 is not UTF-8")
	refused(t, "a\x00,\x00b\x00", "NUL")
	refused(t, strings.Repeat("a,", 2001), "2000 columns")
	refused(t, strings.Repeat("a", 5<<20), "4 MiB")
	refused(t, "\xd0\xcf\x11\xe0", ".xls")
	_, err := tabular.Import(t.Context(), "a.csv", strings.NewReader("a\n1\n"), "", tabular.Options{Size: 2<<30 + 1, DryRun: true})
	if !strings.Contains(fmt.Sprint(err), "2 GiB") {
		t.Errorf("a file whose size is past the limit gave %v", err)
	}
}

func TestAllOrNothing(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a.db")
	broken := errors.New("unplugged")
	_, err := tabular.Import(t.Context(), "a.csv", io.MultiReader(strings.NewReader(strings.Repeat("a,1\n", 100_000)), iotest.ErrReader(broken)), path, tabular.Options{})
	if files, _ := os.ReadDir(dir); !errors.Is(err, broken) || len(files) > 0 {
		t.Errorf("got %v and %v", err, files)
	}
	takeName := func(int64) { _ = os.WriteFile(path, []byte("mine"), 0o600) }
	_, err = tabular.Import(t.Context(), "a.csv", strings.NewReader(strings.Repeat("1\n", 100_001)), path, tabular.Options{Progress: takeName})
	if data, _ := os.ReadFile(path); crow.KindOf(err) != crow.Conflict || string(data) != "mine" {
		t.Errorf("got %v and %.20q", err, data)
	}
}

func TestOnlyAbandonedDraftsAreRemoved(t *testing.T) {
	dir := t.TempDir()
	names := func() []string {
		files, _ := os.ReadDir(dir)
		return crow.Map(files, os.DirEntry.Name)
	}
	leave := func(name string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("half"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	meanwhile := func(int64) {
		leave(".import-killed")
		leave("old.db")
		for _, name := range names() { // the running import's draft too
			_ = os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Now().Add(-time.Hour))
		}
		leave(".import-new")
		if _, err := tabular.Import(t.Context(), "b.csv", strings.NewReader("b\n1"), filepath.Join(dir, "b.db"), tabular.Options{}); err != nil {
			t.Error(err)
		}
	}
	_, err := tabular.Import(t.Context(), "a.csv", strings.NewReader(strings.Repeat("1\n", 100_001)), filepath.Join(dir, "a.db"), tabular.Options{Progress: meanwhile})
	if got := strings.Join(names(), " "); err != nil || got != ".import-new a.db b.db old.db" {
		t.Errorf("got %v and %s", err, got)
	}
}

func TestWrittenTablesComeBack(t *testing.T) {
	property.Check(t, func(r *rapid.T) {
		var file bytes.Buffer
		out := csv.NewWriter(&file)
		out.Comma = rapid.SampledFrom([]rune(",;\t|")).Draw(r, "separator")
		records, want := [][]string{{"id", "note", "n"}}, "id note n"
		for range rapid.IntRange(1, 6).Draw(r, "rows") {
			id, note := rapid.StringMatching(`0[0-9]{1,20}`).Draw(r, "id"), rapid.StringMatching(`x[a,;|\t\n" é]{0,8}x`).Draw(r, "note")
			n := fmt.Sprint(rapid.Int64Range(-1e14, 1e14).Draw(r, "n"))
			records, want = append(records, []string{id, note, n}), want+fmt.Sprintf(" / '%s' '%s' %s", id, note, n)
		}
		_ = out.WriteAll(records)
		if _, tables, err := load(t, file.String()); err != nil || show(tables) != want {
			r.Fatalf("%q: got %q, %v", file.String(), show(tables), err)
		}
	})
}

func FuzzImport(f *testing.F) {
	f.Add("Title\n\na;b;date\n007;\"1.234,5 €\";1 Mar 2024 10:00\nTotal;(5);3/4/24\n")
	f.Add(`<row r="2"><c r="B2" s="1"><v>45366.5</v></c><c t="s"><v>0</v></c><c s="3"><v>7</v></c></row>`)
	f.Fuzz(func(t *testing.T, content string) {
		if strings.HasPrefix(content, "<") {
			content = workbook("", content)
		}
		// load checks that each table has the rows that the account says, and that a refusal leaves no file.
		if _, _, err := load(t, content); err != nil && crow.KindOf(err) != crow.Invalid {
			t.Fatal(err)
		}
	})
}

func BenchmarkMillionRows(b *testing.B) {
	var file bytes.Buffer
	file.WriteString("id,ring,name,seen,grams,count,site,note\n")
	for i := range 1_000_000 {
		fmt.Fprintf(&file, "%d,%08d,Bird %d,2024-03-%02d,%d.25,%d,North,\"seen, ringed\"\n", i, i, i, i%28+1, i%900, i%7)
	}
	for b.Loop() {
		if _, err := tabular.Import(b.Context(), "a.csv", bytes.NewReader(file.Bytes()), filepath.Join(b.TempDir(), "a.db"), tabular.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
