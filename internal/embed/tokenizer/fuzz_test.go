package tokenizer

import (
	"slices"
	"testing"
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
