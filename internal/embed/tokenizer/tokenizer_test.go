package tokenizer

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/property"
)

const wordPieceFile = `{
"normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "strip_accents": null, "lowercase": true},
"pre_tokenizer": {"type": "BertPreTokenizer"},
"post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
"model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 9,
  "vocab": {"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "nest": 3, "##s": 4, "##ing": 5, "n": 6, "+": 7, "\u9e1f": 8, "cafe": 9}}}`

const unigramFile = `{
"normalizer": {"type": "Sequence", "normalizers": [{"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": " "}]},
"pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "add_prefix_space": true},
"post_processor": {"type": "TemplateProcessing", "single": [{"SpecialToken": {"id": "<s>"}}, {"Sequence": {"id": "A"}}, {"SpecialToken": {"id": "</s>"}}]},
"model": {"type": "Unigram", "unk_id": 0,
  "vocab": [["<unk>", 0], ["<s>", 0], ["</s>", 0], ["▁", -1], ["▁ab", -2], ["c", -9], ["▁a", -3], ["bc", -3]]}}`

func mustParse(t testing.TB, file string) *Tokenizer {
	t.Helper()
	tokenizer, err := parse([]byte(file))
	if err != nil {
		t.Fatal(err)
	}
	return tokenizer
}

func TestEncode(t *testing.T) {
	for _, c := range []struct {
		file, text string
		want       []int32
	}{
		{wordPieceFile, "", nil},
		{wordPieceFile, "NESTINGS\u00a0Café", []int32{3, 5, 4, 9}},
		{wordPieceFile, "n++鸟鸟n", []int32{6, 7, 7, 8, 8, 6}},
		{wordPieceFile, "ne\x00s\xfft", []int32{3}},
		{wordPieceFile, "nestx nestssssss", []int32{0, 0}},
		{wordPieceFile, "[SEP]", []int32{0, 0, 0}},
		{unigramFile, "", nil},
		{unigramFile, "abc   ab", []int32{6, 7, 4}}, // the best sum, not the longest start
		{unigramFile, "a🐦🐦c 🐦", []int32{6, 0, 5, 3, 0}},
	} {
		want := slices.Concat([]int32{1}, c.want, []int32{2})
		if got := mustParse(t, c.file).Encode(c.text, 99); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", c.text, got, want)
		}
	}
}

func TestALimitOnlyCuts(t *testing.T) {
	for _, file := range []string{wordPieceFile, unigramFile} {
		tokenizer := mustParse(t, file)
		part := rapid.OneOf(rapid.SampledFrom([]string{"nest", "s", "ab", "c", " ", "▁", "+", "\xc3"}), rapid.String())
		property.Check(t, func(t *rapid.T) {
			text, limit := strings.Join(rapid.SliceOf(part).Draw(t, "parts"), ""), rapid.IntRange(2, 12).Draw(t, "limit")
			whole := tokenizer.Encode(text, 1<<30)
			want := append(slices.Clone(whole[:min(len(whole), limit)-1]), 2)
			if got := tokenizer.Encode(text, limit); !slices.Equal(got, want) || int(slices.Max(whole)) >= tokenizer.Size() {
				t.Fatalf("got %v of %v", got, whole)
			}
		})
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	for _, c := range []struct{ file, old, new, want string }{
		{wordPieceFile, `"WordPiece"`, `"BPE"`, `model "BPE" is not supported`},
		{wordPieceFile, `"BertNormalizer"`, `"Nmt"`, `normalizer "Nmt"`},
		{wordPieceFile, `"BertNormalizer"`, `"Precompiled"`, "cut short"},
		{wordPieceFile, `"BertPreTokenizer"`, `"ByteLevel"`, `pre-tokenizer "ByteLevel"`},
		{wordPieceFile, `"[UNK]": 0,`, ``, "lacks the token for unknown text"},
		{wordPieceFile, `"[SEP]": 2,`, ``, "lacks the tokens that open and close"},
		{wordPieceFile, `word": 9`, `word": null`, "max_input_chars_per_word"},
		{wordPieceFile, `"n": 6`, `"n": -6`, "-6"},
		{wordPieceFile, `9}}}`, `9`, "EOF"},
		{wordPieceFile, `{`, `{"added_tokens": [{"content": "covid"}],`, `added token "covid"`},
		{unigramFile, `"unk_id": 0`, `"unk_id": 8`, "lacks the token for unknown text"},
		{unigramFile, `["c", -9]`, `"c"`, "in place of"},
	} {
		if _, err := parse([]byte(strings.Replace(c.file, c.old, c.new, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s for %s: got %v, want %q", c.new, c.old, err, c.want)
		}
	}
}

func TestCharsmap(t *testing.T) {
	trie := make([]byte, 4*128)
	binary.LittleEndian.PutUint32(trie[4*'x':], 'x'|1<<8|1<<10) // its value is at 'x' ^ 1
	binary.LittleEndian.PutUint32(trie[4*('x'^1):], 1<<31|2)
	normalize, err := precompiled(slices.Concat([]byte{0, 2, 0, 0}, trie, []byte("-\x00ks\x00")))
	if err != nil {
		t.Fatal(err)
	}
	// A short cluster is replaced whole, and a long one a character at a time.
	if got, want := normalize("axy é x\u0301 x\u0301\u0301\u0301"), "aksy é ks ks\u0301\u0301\u0301"; got != want {
		t.Errorf("got %+q, want %+q", got, want)
	}
}

func BenchmarkParse(b *testing.B) {
	var vocabulary strings.Builder
	for id := 10; id < 30000; id++ {
		fmt.Fprintf(&vocabulary, `"w%d": %d,`, id, id)
	}
	file := strings.Replace(wordPieceFile, `"n": 6`, vocabulary.String()+`"n": 6`, 1)
	for b.Loop() {
		mustParse(b, file)
	}
}
