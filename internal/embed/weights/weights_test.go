package weights_test

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/embed/weights"
	"github.com/crow-mcp/crow/internal/property"
)

const (
	header = `{"__metadata__":{"format":"pt"},"w":{"dtype":"F32","shape":[1,2],"data_offsets":[0,8]},` +
		`"half":{"dtype":"F16","shape":[2],"data_offsets":[8,12]}}`
	data = "\x00\x00\x80\x3f\x00\x00\x00\xc0abcd" // 1, -2 and two halves
)

func file(header string) string {
	return string(binary.LittleEndian.AppendUint64(nil, uint64(len(header)))) + header + data
}

func open(t rapid.TB, dir, content string) (*weights.File, error) {
	t.Helper()
	path := filepath.Join(dir, "model.safetensors")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return weights.Open(path)
}

func TestTensorAtEveryAlignment(t *testing.T) {
	for padding := range 4 {
		padded := header + strings.Repeat(" ", padding)
		f, err := open(t, t.TempDir(), file(padded))
		if err != nil {
			t.Fatal(err)
		}
		w, err := f.Tensor("w")
		f.Release()
		if err != nil || !slices.Equal(w.Shape, []int{1, 2}) || !slices.Equal(w.Data, []float32{1, -2}) {
			t.Fatalf("got %v, %v", w, err)
		}
		if again, _ := f.Tensor("w"); len(padded)%4 == 0 && &again.Data[0] != &w.Data[0] {
			t.Error("aligned values were copied")
		}
		if _, err := f.Tensor("absent"); !errors.Is(err, weights.ErrNoTensor) {
			t.Errorf("an absent tensor gives %v", err)
		}
		if _, err := f.Tensor("half"); err == nil || !strings.Contains(err.Error(), "F16") {
			t.Errorf("a tensor of halves gives %v", err)
		}
		if err := errors.Join(f.Close(), f.Close()); err != nil {
			t.Error(err)
		}
		if _, err := f.Tensor("w"); err == nil {
			t.Error("a closed file gave a tensor")
		}
	}
}

func TestOpenNamesTheDamage(t *testing.T) {
	with := func(old, replacement string) string { return file(strings.Replace(header, old, replacement, 1)) }
	cases := map[string]string{
		"":                                           "is empty",
		"<html><body>Not found":                      "not a safetensors file",
		"version https://git-lfs.git":                "Git LFS pointer",
		strings.Repeat("\xff", 8) + "{}":             "the limit is",
		file(`{"w":`):                                "header is damaged",
		with("[1,2]", `"two"`):                       "description is damaged",
		with("[0,8]", "[8,0]"):                       "not a range",
		with("[0,8]", "[-8,0]"):                      "not a range",
		with("[0,8]", "[8,16]"):                      "truncated",
		with("[1,2]", "[1,3]"):                       "shape does not match",
		with("[1,2]", "[-1,-2]"):                     "shape does not match",
		with("[1,2]", "[0,2]"):                       "shape does not match",
		with("[1,2]", "[65536,65536,65536,65536,2]"): "shape does not match",
	}
	for whole, n := file(header), 1; n < len(whole); n++ {
		cases[whole[:n]] = "truncated"
	}
	dir := t.TempDir()
	for content, want := range cases {
		if _, err := open(t, dir, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", content, err, want)
		}
	}
	if _, err := weights.Open(dir); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("a folder gives %v", err)
	}
}

func TestAnAcceptedTensorFillsItsShape(t *testing.T) {
	dir := t.TempDir()
	property.Check(t, func(t *rapid.T) {
		damaged := []byte(header)
		for _, at := range rapid.SliceOfN(rapid.IntRange(0, len(header)-1), 1, 2).Draw(t, "places") {
			damaged[at] = rapid.SampledFrom([]byte(`0123489-, "`)).Draw(t, "byte")
		}
		f, err := open(t, dir, file(string(damaged)))
		if err != nil {
			return
		}
		defer f.Close()
		if w, err := f.Tensor("w"); err == nil {
			size := 1
			for _, n := range w.Shape {
				size *= n
			}
			if len(slices.Clone(w.Data)) != size {
				t.Fatalf("%d values for the shape %v", len(w.Data), w.Shape)
			}
		}
	})
}
