package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/property"
)

// Each test holds both the version that this machine uses and the portable one
// to the definition, computed in float64.

func normal(t *rapid.T, n int, spread float64) []float32 {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(spread * random.NormFloat64())
	}
	return values
}

func between(t *rapid.T, label string, low, high int) int {
	return rapid.IntRange(low, high).Draw(t, label)
}

func widen(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, v := range values {
		wide[i] = float64(v)
	}
	return wide
}

// requireClose runs each version on a copy of before, and checks that it gives
// want and writes nothing past the end.
func requireClose(t rapid.TB, before []float32, want []float64, tolerance float64, native, portable func([]float32)) {
	t.Helper()
	guard := slices.Repeat([]float32{7}, Lanes)
	for name, run := range map[string]func([]float32){"native": native, "portable": portable} {
		got := slices.Concat(before, guard)
		run(got[:len(before)])
		for i, w := range slices.Concat(want, widen(guard)) {
			if !(math.Abs(float64(got[i])-w) <= tolerance*(1+math.Abs(w))) {
				t.Fatalf("%s: value %d of %d is %g, want %g", name, i, len(want), got[i], w)
			}
		}
	}
}

func TestMul(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		a := Matrix{Rows: between(t, "rows", 1, 40), Cols: between(t, "cols", 1, 70),
			RowStep: between(t, "row step", 1, 80), ColStep: between(t, "column step", 1, 50)}
		a.Data = normal(t, (a.Rows-1)*a.RowStep+(a.Cols-1)*a.ColStep+1, 1)
		xStep, outStep := between(t, "x step", Lanes, 50), between(t, "out step", Lanes, 50)
		x := Panel{normal(t, (a.Cols-1)*xStep+Lanes, 1), xStep}
		before := normal(t, (a.Rows-1)*outStep+Lanes, 1)
		var bias []float32
		if rapid.Bool().Draw(t, "bias") {
			bias = normal(t, a.Rows, 1)
		}
		want := widen(before)
		for i := range a.Rows {
			for lane := range Lanes {
				var sum float64
				if bias != nil {
					sum = float64(bias[i])
				}
				for j := range a.Cols {
					sum += float64(a.Data[i*a.RowStep+j*a.ColStep]) * float64(x.Data[j*xStep+lane])
				}
				want[i*outStep+lane] = sum
			}
		}
		requireClose(t, before, want, 1e-4,
			func(out []float32) { Mul(Panel{out, outStep}, a, x, bias) },
			func(out []float32) { mulPortable(Panel{out, outStep}, a, x, bias) })
	})
}

func TestGELU(t *testing.T) {
	var values []float32
	var want []float64
	for i := range 2001 * Lanes {
		x := float64(i-1000*Lanes) / 1024
		values, want = append(values, float32(x)), append(want, x*(1+math.Erf(x/math.Sqrt2))/2)
	}
	requireClose(t, values, want, 6e-6, GELU, geluPortable)
}

func TestSoftmax(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		spread := rapid.SampledFrom([]float64{0, 1, 10, 1e4}).Draw(t, "spread")
		panel := normal(t, between(t, "rows", 1, 70)*Lanes, spread)
		scale := rapid.Float32Range(0.05, 2).Draw(t, "scale")
		want := make([]float64, len(panel))
		for i := range panel {
			var sum float64
			for j := i % Lanes; j < len(panel); j += Lanes {
				sum += math.Exp((float64(panel[j]) - float64(panel[i])) * float64(scale))
			}
			want[i] = 1 / sum
		}
		requireClose(t, panel, want, 1e-6,
			func(p []float32) { Softmax(p, scale) },
			func(p []float32) { softmaxPortable(p, scale*math.Log2E) })
	})
}

func TestAddNorm(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		const epsilon = 0.01
		rows := between(t, "rows", 1, 70)
		x, y, gain, bias := normal(t, rows*Lanes, 3), normal(t, rows*Lanes, 1), normal(t, rows, 1), normal(t, rows, 2)
		want := widen(x)
		for lane := range Lanes {
			var mean, square float64
			for i := lane; i < len(x); i += Lanes {
				want[i] += float64(y[i])
				mean, square = mean+want[i]/float64(rows), square+want[i]*want[i]/float64(rows)
			}
			for i := lane; i < len(x); i += Lanes {
				want[i] = (want[i]-mean)/math.Sqrt(square-mean*mean+epsilon)*float64(gain[i/Lanes]) + float64(bias[i/Lanes])
			}
		}
		requireClose(t, x, want, 1e-4,
			func(x []float32) { AddNorm(x, y, gain, bias, epsilon) },
			func(x []float32) { addNormPortable(x, y, gain, bias, epsilon) })
	})
}

func TestWrongSizesPanic(t *testing.T) {
	floats := func(n int) []float32 { return make([]float32, n) }
	mul := func(out, a, x, bias int) func() {
		return func() {
			Mul(Panel{floats(out), Lanes}, Matrix{floats(a), 7, 3, 3, 1}, Panel{floats(x), Lanes}, floats(bias))
		}
	}
	mul(7*Lanes, 21, 3*Lanes, 7)()
	for name, call := range map[string]func(){
		"short out":    mul(7*Lanes-1, 21, 3*Lanes, 7),
		"short matrix": mul(7*Lanes, 20, 3*Lanes, 7),
		"short x":      mul(7*Lanes, 21, 3*Lanes-1, 7),
		"short bias":   mul(7*Lanes, 21, 3*Lanes, 6),
		"part of row":  func() { GELU(floats(Lanes + 1)) },
		"no rows":      func() { Softmax(nil, 1) },
		"short gain":   func() { AddNorm(floats(2*Lanes), floats(2*Lanes), floats(1), floats(2), 1) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}
