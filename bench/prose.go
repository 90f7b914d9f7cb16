package main

import (
	"math"
	"math/rand/v2"
	"strings"
)

var commonWords = strings.Fields(`the of and to in a for that with on is was by at from as
	garden plan meeting river budget winter letter market school harbour recipe journey survey orchard
	bridge library weather village engine island concert ladder pottery lantern meadow railway kitchen
	planted agreed measured repaired visited borrowed painted counted ordered cancelled early quiet northern`)

// prose returns the same text of so many words for the same seed. As in a
// language, a word's frequency falls with its rank, in a vocabulary of 30,000.
func prose(seed, words int) string {
	random, text := rand.New(rand.NewPCG(uint64(seed), uint64(words))), make([]string, words)
	for i := range text {
		text[i] = word(int(math.Pow(30_000, random.Float64())) - 1)
	}
	return strings.Join(text, " ")
}

// word is English for the first ranks, and made of syllables after them.
func word(rank int) string {
	if rank < len(commonWords) {
		return commonWords[rank]
	}
	const consonants, vowels = "bdfgklmnprstvz", "aiou"
	var w []byte
	for ; rank > 0; rank /= len(consonants) * len(vowels) {
		w = append(w, consonants[rank%len(consonants)], vowels[rank/len(consonants)%len(vowels)])
	}
	return string(w)
}
