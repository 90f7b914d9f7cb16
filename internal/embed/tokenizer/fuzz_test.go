package tokenizer

import (
	"encoding/binary"
	"slices"
	"testing"
	"unicode/utf8"
)

// Whatever file is accepted gives ids that the model has rows for.
func FuzzEncode(f *testing.F) {
	f.Add(wordPieceFile, "Nestings 鸟+café")
	f.Add(unigramFile, "abc   ab🐦")
	f.Fuzz(func(t *testing.T, file, text string) {
		tokenizer, err := parse([]byte(file))
		if err != nil {
			return
		}
		ids := tokenizer.Encode(text, 16)
		if len(ids) > 16 || slices.ContainsFunc(ids, func(id int32) bool { return id < 0 || int(id) >= tokenizer.Size() }) {
			t.Errorf("%v, in a vocabulary of %d", ids, tokenizer.Size())
		}
	})
}

// Whatever table is accepted turns text into valid text.
func FuzzCharsmap(f *testing.F) {
	trie := make([]byte, 4*128)
	binary.LittleEndian.PutUint32(trie[4*'x':], 'x'|1<<8|1<<10)
	f.Add(slices.Concat([]byte{0, 2, 0, 0}, trie, []byte("\xc3\x00")), "ax\u0301 é")
	f.Fuzz(func(t *testing.T, table []byte, text string) {
		if normalize, err := precompiled(table); err == nil && utf8.ValidString(text) && !utf8.ValidString(normalize(text)) {
			t.Errorf("%+q became %+q", text, normalize(text))
		}
	})
}
