package crow

import (
	"encoding/json"
	"strings"

	"github.com/google/uuid"
)

// Map returns what f makes of each element. The slice is never nil.
func Map[T, U any](list []T, f func(T) U) []U {
	made := make([]U, len(list))
	for i, element := range list {
		made[i] = f(element)
	}
	return made
}

// JSONList writes a list as one SQL argument: "id IN (SELECT value FROM json_each(?))".
func JSONList[T ~string | ~int64](list []T) string {
	text, _ := json.Marshal(append([]T{}, list...)) // strings and numbers always encode
	return string(text)
}

// OneLine trims text, and makes one space of each run of spaces and line breaks in it.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Clip shortens text to at most length characters, of which the last marks the cut.
func Clip(text string, length int) string {
	count, cut := 0, 0
	for i := range text {
		if count == length {
			return text[:cut] + "…"
		}
		count, cut = count+1, i
	}
	return text
}

// NewUUID returns the name that an item keeps when it travels to another Crow.
func NewUUID() string {
	return uuid.Must(uuid.NewV7()).String() // its only source of error, crypto/rand, never fails
}
