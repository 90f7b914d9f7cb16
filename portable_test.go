package crow_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
)

var birds = crow.Portable{Table: "birds", Omit: []string{"shout"}, Arrive: func(r crow.Record) error {
	r.Default(crow.Record{"count": int64(1)})
	r["shout"] = strings.ToUpper(r.Text("name"))
	return r.Within(map[string]int{"name": 5})
}}

func aviary(*crow.Env) crow.Server {
	return crow.Server{Name: "aviary", Summary: "Birds.", Portable: []crow.Portable{birds}, Files: fstest.MapFS{
		"migrations/001.sql": {Data: []byte(`CREATE TABLE birds (id INTEGER PRIMARY KEY, name TEXT NOT NULL, shout TEXT NOT NULL, count INTEGER) STRICT`)},
	}}
}

func arrive(c *crowtest.Crow, line string, over crow.ID) error {
	var r crow.Record
	if err := json.Unmarshal([]byte(line), &r); err != nil {
		return err
	}
	return c.Env.DB.Write(c.Context(), func(tx crow.Tx) error {
		if over != 0 {
			return birds.Update(c.Context(), tx, over, r)
		}
		_, err := birds.Insert(c.Context(), tx, r)
		return err
	})
}

func TestRecordsArriveCompletedAndLeaveWithoutWhatIsOmitted(t *testing.T) {
	c := crowtest.New(t, aviary)
	for i, line := range []string{`{"id":7,"name":"rook","shout":"forged"}`, `{"name":"jay"}`, `{"id":1,"name":"héron","count":4611686018427387905}`} {
		if err := arrive(c, line, []crow.ID{0, 0, 8}[i]); err != nil {
			t.Fatal(err)
		}
	}
	var got []crow.Record
	err := birds.Read(c.Context(), c.Env.DB, crow.Filter{}.And("shout IN ('ROOK', 'HÉRON')"), func(r crow.Record) error {
		got = append(got, r)
		return nil
	})
	want := []crow.Record{{"id": int64(7), "name": "rook", "count": int64(1)}, {"id": int64(8), "name": "héron", "count": int64(4611686018427387905)}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("read %v, %v; want %v", got, err, want)
	}
}

func TestBadRecordsAreRefusedByName(t *testing.T) {
	c := crowtest.New(t, aviary)
	for line, cause := range map[string]string{
		`{"name":"magpie"}`:            "name is longer",
		`{"name":7}`:                   "name must be text",
		`{"name":"a\u0000"}`:           "NUL",
		`{"name":["rook"]}`:            "name must be text, a number",
		`{"name":"rook","wings":2}`:    "wings",
		`{"name":"rook","a) --":2}`:    "a) --",
		`{"name":"rook","count":"xi"}`: "count",
		`{"count":2}`:                  "name",
	} {
		if err := arrive(c, line, 0); crow.KindOf(err) != crow.Invalid || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want an invalid error with %q", line, err, cause)
		}
	}
}

func TestManyRecordsGetTheirOwnIDsAndRefusals(t *testing.T) {
	c := crowtest.New(t, aviary)
	records := make([]crow.Record, 530)
	for i := range records {
		records[i] = crow.Record{"name": "rook", "shout": "", "count": int64(i)}
		if i/100 == 3 {
			records[i]["id"] = int64(9000 - i)
		}
	}
	records[150]["name"], records[250]["id"] = nil, int64(5000)
	err := c.Env.DB.Write(crow.Bulk(c.Context()), func(tx crow.Tx) error {
		return birds.InsertAll(c.Context(), tx, records, func(i int, id crow.ID, refused error) error {
			if i == 150 && crow.KindOf(refused) == crow.Invalid {
				return nil
			}
			count, err := crow.One[int](c.Context(), tx, "SELECT count FROM birds WHERE id = ?", id)
			if count != i || refused != nil {
				t.Errorf("record %d was given the id of %d: %v", i, count, refused)
			}
			return err
		})
	})
	if n, _ := crow.One[int](c.Context(), c.Env.DB, "SELECT count(*) FROM birds"); err != nil || n != len(records)-1 {
		t.Errorf("%d rows, %v", n, err)
	}
}
