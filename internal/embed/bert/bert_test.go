package bert_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/embed/bert"
	"github.com/crow-mcp/crow/internal/embed/berttest"
	"github.com/crow-mcp/crow/internal/property"
)

func open(t testing.TB, dir string) *bert.Model {
	t.Helper()
	m, err := bert.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := m.Close(); err != nil {
			t.Error(err)
		}
	})
	return m
}

func build(t testing.TB, spec berttest.Spec) (*bert.Model, reference) {
	t.Helper()
	dir := t.TempDir()
	tensors := berttest.Write(t, dir, spec)
	return open(t, dir), reference{spec, tensors}
}

// texts returns a text of each length, with ids below 50.
func texts(lengths ...int) [][]int32 {
	random := rand.New(rand.NewPCG(1, 2))
	batch := make([][]int32, len(lengths))
	for i, length := range lengths {
		for range length {
			batch[i] = append(batch[i], random.Int32N(50))
		}
	}
	return batch
}

func TestEmbedMatchesTheDefinition(t *testing.T) {
	for name, spec := range map[string]berttest.Spec{
		"tiny":           berttest.Tiny(50),
		"odd sizes":      {Vocabulary: 50, Hidden: 21, Inner: 37, Layers: 3, Heads: 3, MaxTokens: 64},
		"first token":    {Vocabulary: 50, Hidden: 15, Inner: 5, Layers: 1, Heads: 5, MaxTokens: 64, PoolFirst: true},
		"several blocks": {Vocabulary: 50, Hidden: 44, Inner: 1671, Layers: 1, Heads: 1, MaxTokens: 64},
	} {
		t.Run(name, func(t *testing.T) {
			m, ref := build(t, spec)
			if m.Dims() != spec.Hidden || m.MaxTokens() != spec.MaxTokens || m.VocabSize() != spec.Vocabulary {
				t.Errorf("the sizes are %d, %d and %d, want those of %+v", m.Dims(), m.MaxTokens(), m.VocabSize(), spec)
			}
			batch := texts(1, 15, 16, 17, 2, 64, 5, 33)
			vectors := m.Embed(batch)
			for i, ids := range batch {
				for f, want := range ref.embed(ids) {
					if got := float64(vectors[i][f]); !(math.Abs(got-want) < 1e-5) {
						t.Fatalf("text %d, dimension %d: got %g, want %g", i, f, got, want)
					}
				}
			}
		})
	}
}

func TestAVectorDoesNotDependOnItsBatch(t *testing.T) {
	m, _ := build(t, berttest.Spec{Vocabulary: 50, Hidden: 12, Inner: 7, Layers: 2, Heads: 2, MaxTokens: 64})
	property.Check(t, func(t *rapid.T) {
		batch := texts(rapid.SliceOfN(rapid.IntRange(0, 70), 0, 12).Draw(t, "lengths")...)
		requireAsAlone(t, m, batch)
	})
	requireAsAlone(t, m, texts(slices.Repeat([]int{61}, 30)...)) // several passes
}

func requireAsAlone(t rapid.TB, m *bert.Model, batch [][]int32) {
	t.Helper()
	vectors := m.Embed(batch)
	for i := range batch {
		if alone := m.Embed(batch[i : i+1])[0]; !slices.Equal(vectors[i], alone) {
			t.Errorf("text %d gives %v in its batch, and %v alone", i, vectors[i], alone)
		}
	}
}

func TestEmptyAndOverlongTexts(t *testing.T) {
	m, _ := build(t, berttest.Tiny(50))
	long := texts(1000)[0]
	got := m.Embed([][]int32{nil, long, long[:m.MaxTokens()]})
	if !slices.Equal(got[0], make([]float32, m.Dims())) {
		t.Errorf("no tokens give %v, want zeros", got[0])
	}
	if !slices.Equal(got[1], got[2]) {
		t.Error("tokens past the limit changed the vector")
	}
}

func TestAnUnknownIDPanics(t *testing.T) {
	m, _ := build(t, berttest.Tiny(50))
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	m.Embed([][]int32{{50}})
}

func TestEmbedBesideReleaseAndClose(t *testing.T) {
	m, _ := build(t, berttest.Tiny(50))
	batch := texts(9, 30)
	want := m.Embed(batch)
	var working, ended sync.WaitGroup
	for range 4 {
		working.Add(1)
		ended.Go(func() {
			for round := 1; ; round++ {
				got := m.Embed(batch)
				if got == nil {
					return
				}
				if !slices.EqualFunc(got, want, slices.Equal) {
					t.Error("a concurrent call gave other vectors")
				}
				if m.Release(); round == 5 {
					working.Done()
				}
			}
		})
	}
	working.Wait()
	if err := m.Close(); err != nil {
		t.Error(err)
	}
	ended.Wait()
}

// BenchmarkEmbed uses layers of the shape of all-MiniLM-L6-v2.
func BenchmarkEmbed(b *testing.B) {
	m, _ := build(b, berttest.Spec{Vocabulary: 50, Hidden: 384, Inner: 1536, Layers: 6, Heads: 12, MaxTokens: 256})
	for _, lengths := range [][]int{{14}, {20}, {256}, slices.Repeat([]int{20, 33, 47, 60}, 8)} {
		batch := texts(lengths...)
		tokens := len(slices.Concat(batch...))
		b.Run(fmt.Sprintf("texts=%d/tokens=%d", len(batch), tokens), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				m.Embed(batch)
			}
			b.ReportMetric(float64(tokens*b.N)/b.Elapsed().Seconds(), "tokens/s")
		})
	}
}
