package dataset

import (
	"encoding/hex"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Kind says how to read a [Value].
type Kind uint8

// The kinds of value. Dates and times are Text, as the database spells them.
const (
	Null Kind = iota
	Number
	Text
	Blob
)

// A Value is one cell, exactly as the database holds it.
type Value struct {
	Kind Kind
	// Raw is a number's digits, or the bytes of a text or blob.
	Raw string
}

// String returns NULL, the digits, the text, or a blob as x'00ff'. Text that
// is not UTF-8 is shown as a blob, so that no byte is lost.
func (v Value) String() string {
	switch {
	case v.Kind == Null:
		return "NULL"
	case v.Kind == Blob || !utf8.ValidString(v.Raw):
		return "x'" + hex.EncodeToString([]byte(v.Raw)) + "'"
	}
	return v.Raw
}

// Float returns the nearest float to a finite number, for drawing it.
func (v Value) Float() (f float64, ok bool) {
	if v.Kind != Number {
		return 0, false
	}
	f, err := strconv.ParseFloat(v.Raw, 64)
	return f, err == nil && !math.IsInf(f, 0) && !math.IsNaN(f)
}

// FormatFloat returns the fewest digits that read back as f, which has 32 or 64 bits.
func FormatFloat(f float64, bits int) string {
	if size := math.Abs(f); size != 0 && (size < 1e-6 || size >= 1e15) {
		return strings.TrimPrefix(strconv.FormatFloat(f, 'e', -1, bits), "+")
	}
	return strconv.FormatFloat(f, 'f', -1, bits)
}

// MarshalJSON writes null, a number with all its digits, a string, or a blob as
// {"hex":"00ff"}. Infinity and NaN, which JSON lacks, are strings.
func (v Value) MarshalJSON() ([]byte, error) {
	switch {
	case v.Kind == Null:
		return []byte("null"), nil
	case v.Kind == Number && json.Valid([]byte(v.Raw)):
		return []byte(v.Raw), nil
	case v.Kind == Blob || !utf8.ValidString(v.Raw):
		return json.Marshal(blobJSON{hex.EncodeToString([]byte(v.Raw))})
	}
	return json.Marshal(v.Raw)
}

// UnmarshalJSON reads what [Value.MarshalJSON] writes.
func (v *Value) UnmarshalJSON(data []byte) error {
	switch text := string(data); {
	case text == "null":
		*v = Value{}
	case strings.HasPrefix(text, `"`):
		v.Kind = Text
		return json.Unmarshal(data, &v.Raw)
	case strings.HasPrefix(text, "{"):
		var blob blobJSON
		if err := json.Unmarshal(data, &blob); err != nil {
			return err
		}
		raw, err := hex.DecodeString(blob.Hex)
		*v = Value{Blob, string(raw)}
		return err
	default:
		*v = Value{Number, text}
	}
	return nil
}

type blobJSON struct {
	Hex string `json:"hex"`
}
