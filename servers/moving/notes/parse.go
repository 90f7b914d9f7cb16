package notes

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/crow-mcp/crow/servers/moving/intake"
)

const (
	maxNote        = 16 << 20
	maxFrontMatter = 1 << 20
)

// A note is a Markdown file.
type note struct {
	path, body string
	// properties are those of the front matter that have not been taken yet.
	properties []property
	// own holds the properties that only Crow writes, without their prefix.
	own map[string]string
	// doubts say what of the note could not be read.
	doubts []string
}

// A property has one value, or those of a list.
type property struct {
	name   string
	values []string
	list   bool
}

const ownPrefix = "crow_"

func (n *note) ownUUID() string { return n.own["uuid"] }

func parse(path string, file io.Reader) (*note, error) {
	data, err := io.ReadAll(io.LimitReader(file, maxNote+1))
	text := intake.Decode(data)
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxNote:
		return nil, fmt.Errorf("it is larger than %d MB", maxNote>>20)
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return nil, errors.New("it is not UTF-8 text: save it as UTF-8")
	}
	n := &note{path: path, own: map[string]string{}}
	if !strings.HasPrefix(text, "---\n"+ownPrefix) { // in what Crow wrote, a CR is the owner's
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	n.body = text
	if front, body, found := cutFrontMatter(text); found && n.readProperties(front) {
		n.body = body
	}
	if n.ownUUID() != "" {
		n.body = strings.TrimSuffix(n.body, "\n")
	} else {
		n.body = strings.TrimSpace(n.body)
	}
	if strings.TrimSpace(n.body) == "" && len(n.properties) == 0 {
		return nil, errors.New("it is empty")
	}
	return n, nil
}

func cutFrontMatter(text string) (front, body string, found bool) {
	first, rest, _ := strings.Cut(strings.TrimLeft(text, " \t\n"), "\n")
	if strings.TrimSpace(first) != "---" {
		return "", "", false
	}
	at := 0
	for line := range strings.Lines(rest) {
		if fence := strings.TrimRight(line, " \t\n"); fence == "---" || fence == "..." {
			return rest[:at], rest[at+len(line):], at <= maxFrontMatter
		}
		at += len(line)
	}
	return "", "", false
}

// take offers use the properties with these names, as [intake.Name] gives them,
// and removes the first that it accepts.
func (n *note) take(use func(property) bool, names ...string) {
	for _, name := range names {
		if i := slices.IndexFunc(n.properties, func(p property) bool { return intake.Name(p.name) == name && use(p) }); i >= 0 {
			n.properties = slices.Delete(n.properties, i, i+1)
			return
		}
	}
}

// text takes a property that has one value, of at most 500 characters.
func (n *note) text(names ...string) (text string) {
	n.take(func(p property) bool {
		if len(p.values) == 1 && utf8.RuneCountInString(p.values[0]) <= 500 {
			text = p.values[0]
		}
		return text != ""
	}, names...)
	return text
}
