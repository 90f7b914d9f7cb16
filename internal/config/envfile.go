package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/joho/godotenv"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func readEnvFile(path string) (map[string]string, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	return parseFile(path, text)
}

// readText returns "" for a file that does not exist.
func readText(path string) (string, error) {
	raw, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(raw))
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

func unixLines(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}

func parseFile(path, text string) (map[string]string, error) {
	if text == "" { // most homes have no file, and need not pay for the parser
		return map[string]string{}, nil
	}
	text = unixLines(text)
	values, ok := parse(text)
	if !ok {
		// The parser's own message quotes the rest of the file, secrets included.
		return nil, fmt.Errorf("%s: line %d is not NAME=value in UTF-8, or its quote is not closed", path, badLine(text))
	}
	return values, nil
}

// onlyComment matches a setting with a comment and no value.
var onlyComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^([\w \t]+=)[ \t]+#.*`) })

// parse reads NAME=value lines. The parser is not shown what it would misread:
// the "$" in a password, which it takes for a variable; the backslashes in a
// Windows path, which it drops; and a comment where a value could be.
func parse(text string) (values map[string]string, ok bool) {
	hide := strings.NewReplacer("$", "\x00", `\n`, `\n`, `\"`, `\"`, `\`, "\x01")
	restore := strings.NewReplacer("\x00", "$", "\x01", `\`)
	values, err := godotenv.Unmarshal(hide.Replace(onlyComment().ReplaceAllString(text, "$1")))
	for name, value := range values {
		if name == "" || strings.ContainsAny(name, " \t") || strings.ContainsRune(value, utf8.RuneError) {
			return nil, false
		}
		values[name] = restore.Replace(value)
	}
	return values, err == nil
}

// badLine returns the number of the first line that starts no setting.
func badLine(text string) int {
	const longestValue = 500 // lines
	good, start, end, number := 0, 0, 0, 0
	for line := range strings.Lines(text) {
		if end, number = end+len(line), number+1; number > good+longestValue {
			break
		}
		if _, ok := parse(text[start:end]); ok {
			good, start = number, end
		}
	}
	return good + 1
}
