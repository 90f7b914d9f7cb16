package openai

import (
	"context"
	"strings"
	"unicode"
)

// maxSpoken is the most bytes of one request. The API takes 4096 characters, but
// gpt-4o-mini-tts only 2000 tokens, and no token is shorter than a byte.
const maxSpoken = 2000

// Speak has the service read a text of any length aloud, in as many requests as
// it takes. It hands each MP3 file to heard, in order, and stops at an error.
func (s *Service) Speak(ctx context.Context, text, voice string, heard func(mp3 []byte) error) error {
	for text = strings.TrimSpace(text); text != ""; {
		end := passageEnd(text)
		audio, err := s.Post(ctx, "/audio/speech", map[string]any{
			"model": s.Model, "input": strings.TrimSpace(text[:end]), "voice": voice, "response_format": "mp3",
		})
		if err != nil {
			return err
		}
		if err := heard(audio); err != nil {
			return err
		}
		text = strings.TrimSpace(text[end:])
	}
	return nil
}

// passageEnd returns how much of text goes into one request: up to the end of a
// sentence if there is a late one, or else of a word, or else of a character.
func passageEnd(text string) int {
	if len(text) <= maxSpoken {
		return len(text)
	}
	var sentence, word, character int
	var previous rune
	for i, r := range text {
		if i > maxSpoken {
			break
		}
		character = i
		if unicode.IsSpace(r) {
			word = i
		}
		if r == '\n' || unicode.Is(unicode.Sentence_Terminal, previous) && (word == i || previous > unicode.MaxASCII) {
			sentence = i
		}
		previous = r
	}
	for _, end := range []int{sentence, word} {
		if end > maxSpoken/2 {
			return end
		}
	}
	return character
}
