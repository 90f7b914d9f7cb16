package e2e

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/e2e/harness"
)

// awkwardTexts returns what tokenizers get wrong, and then seeded mixtures of it.
func awkwardTexts() []string {
	texts := []string{
		"", " \t\n ", "The dentist moved my appointment to Friday.",
		"Crème brûlée in Łódź, Straße 7; İstanbul'da ılık çay. ΟΔΥΣΣΕΥΣ ὀδυσσεύς",
		"Cafe\u0301 nai\u0308ve Vie\u0323\u0302t Z\u0351\u036b\u0343a\u0320lgo",
		"我们下周三在北京开会。Go言語でサーバーを書く。ｶﾞｲﾄﾞ 내일 서울에서 만나요 𠮷野家",
		"موعد الطبيب يوم الخميس שָׁלוֹם नमस्ते दुनिया สวัสดีครับ Привет, ёжик!",
		"Party 🎉🎉 with 👨‍👩‍👧 and 👍🏽 in 🇵🇹 ❤️ 1️⃣",
		"nul\x00bell\x07esc\x1b[0m del\x7f soft\u00adhyphen zero\u200bwidth \ufeffbom \ufffd \ue000private",
		"line\r\nbreak\u2028next\u0085more\vtab\fpage no\u00a0break wide\u3000space  two   three",
		"ＦＵＬＬ ｗｉｄｔｈ １２３ ﬁnal ½ x² ㎏ ™ … “quoted” «so» — ¿qué? 𝐛𝐨𝐥𝐝",
		"C++ and C#: a_b->c[0] = $5.99 + 10% ^ `x` | ~y; https://example.org/a?b=1&c=2 me@example.org",
		"[CLS] literal [SEP] [MASK] [UNK] <s> </s> <mask> <unk><unk> ##ing ▁marked▁▁twice",
		strings.Repeat("a", 100) + " " + strings.Repeat("ab", 51) + " " + strings.Repeat("é", 100),
		"Donaudampfschifffahrtselektrizitätenhauptbetriebswerk 3f786850e387550fdab836ed7e6dc881de23001b",
		strings.Repeat("This sentence goes on past the window of any small model. ", 60),
	}
	letters, random := []rune(strings.Join(texts[:13], "")), rand.New(rand.NewPCG(1, 2))
	for range 150 {
		var mixed []rune
		for range 12 {
			at := random.IntN(len(letters) - 4)
			mixed = append(mixed, letters[at:at+1+random.IntN(4)]...)
		}
		texts = append(texts, string(mixed))
	}
	return texts
}

type embedded struct {
	IDs     [][]int32
	Vectors [][]float64

	Unrelated, Related float64
}

// runJSON runs a program with the test's own environment, so that the real
// models stay in the user's cache folder between runs.
func runJSON(t *testing.T, input, output any, program string, args ...string) {
	t.Helper()
	data, err := json.Marshal(input)
	harness.Must(t, err)
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env = append(os.Environ(), "CROW_HOME="+t.TempDir())
	cmd.Stdin, cmd.Stderr = bytes.NewReader(data), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s%s", program, args, err, out, &stderr)
	}
	harness.Must(t, json.Unmarshal(out, output))
}

func TestModelsMatchTheReference(t *testing.T) {
	t.Parallel()
	for model, export := range map[string]string{
		"default":      "Xenova/all-MiniLM-L6-v2",
		"multilingual": "", // the same encoder, so only its tokens are compared
	} {
		t.Run(model, func(t *testing.T) {
			t.Parallel()
			setting := "CROW_MODEL=" + model
			var status struct{ Place string }
			runJSON(t, nil, &status, "env", setting, harness.NewHome(t).Binary, "model", "pull", "--json")

			texts := awkwardTexts()
			got, want := dump(t, texts, setting), embedded{}
			runJSON(t, texts, &want, "python", "clients/embed_reference.py", status.Place, export)
			for i, text := range texts {
				if !slices.Equal(got.IDs[i], want.IDs[i]) {
					t.Errorf("%+q\n got %v\nwant %v", text, got.IDs[i], want.IDs[i])
				}
				if export == "" {
					continue
				}
				if c := dot(got.Vectors[i], want.Vectors[i]); math.Abs(c-1) > 0.0001 {
					t.Errorf("%+.80q: the cosine with the reference is %f", text, c)
				}
			}

			measured := dump(t, nil, "CROW_MODEL="+status.Place, "CROW_MODEL_DIR="+t.TempDir()) // a folder's scale is measured
			if math.Abs(got.Unrelated-measured.Unrelated) > 0.001 || math.Abs(got.Related-measured.Related) > 0.001 {
				t.Errorf("the pinned scale is %.3f to %.3f, but it measures %.3f to %.3f", got.Unrelated, got.Related, measured.Unrelated, measured.Related)
			}
		})
	}
}

func dump(t *testing.T, texts []string, settings ...string) (out embedded) {
	t.Helper()
	runJSON(t, texts, &out, "env", append(settings, "go", "run", "-C", "..", "./internal/embed/dump")...)
	return out
}

func dot(a, b []float64) (sum float64) {
	for i := range b {
		sum += a[i] * b[i]
	}
	return sum
}
