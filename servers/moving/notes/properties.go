package notes

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// readProperties reports whether front is front matter, and takes its properties.
func (n *note) readProperties(front string) bool {
	properties, ok := plainProperties(front)
	if !ok {
		var err error
		if properties, ok, err = yamlProperties(front); err != nil {
			n.doubts = append(n.doubts, "only its properties, which are not valid YAML and stay in the text")
		}
	}
	for _, p := range properties {
		if name, own := strings.CutPrefix(p.name, ownPrefix); own {
			n.own[name] = strings.Join(p.values, ", ")
		} else if len(p.values) > 0 {
			n.properties = append(n.properties, p)
		}
	}
	return ok
}

// yamlProperties reads front, and reports whether it is front matter. Values stay
// as they were typed, so that YAML makes no number of 007 and no UTC of a local time.
func yamlProperties(front string) (properties []property, ok bool, err error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(front), &document); err != nil {
		return nil, false, err
	} else if len(document.Content) == 0 {
		return nil, strings.TrimSpace(front) == "", nil // or else a heading between two rules
	} else if document.Content[0].Kind != yaml.MappingNode {
		return nil, false, nil
	}
	for pair := range slices.Chunk(document.Content[0].Content, 2) {
		p := property{pair[0].Value, valuesOf(pair[1]), pair[1].Kind == yaml.SequenceNode}
		// To YAML, "tags: #one #two" ends in a comment.
		if comment := pair[0].LineComment + pair[1].LineComment; len(p.values) == 0 && len(comment) > 1 && comment[1] != ' ' {
			p.values = []string{comment}
		}
		properties = append(properties, p)
	}
	return properties, true, nil
}

func valuesOf(node *yaml.Node) (values []string) {
	switch node.Kind {
	case yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			values = append(values, pair[0].Value+": "+strings.Join(valuesOf(pair[1]), ", "))
		}
	case yaml.SequenceNode:
		for _, item := range node.Content {
			values = append(values, valuesOf(item)...)
		}
	default:
		if node.Alias != nil && node.Alias.Kind == yaml.ScalarNode {
			node = node.Alias
		}
		if node.Value != "" && node.Tag != "!!null" {
			values = []string{node.Value}
		}
	}
	return values
}

// plainProperties is a quick [yamlProperties] for what most notes have: plain
// values, and lists of them. It reports whether front has nothing else.
func plainProperties(front string) (properties []property, ok bool) {
	open := false // the last property may go on as a list
	for line := range strings.Lines(front) {
		line = strings.TrimSuffix(line, "\n")
		if item, listed := strings.CutPrefix(line, "  - "); listed && open && isPlain(item) {
			p := &properties[len(properties)-1]
			p.values, p.list = append(p.values, item), true
			continue
		}
		name, value, _ := strings.Cut(line, ": ")
		if name == line {
			name = strings.TrimSuffix(line, ":")
		}
		p := property{name: name}
		if open = value == ""; strings.HasPrefix(value, "[") && strings.HasSuffix(value, "]") {
			p.values, p.list = strings.Split(value[1:len(value)-1], ", "), true
		} else if !open {
			p.values = []string{value}
		}
		if name == line || len(name) > 100 || !isPlain(name) || slices.ContainsFunc(p.values, func(text string) bool { return !isPlain(text) }) {
			return nil, false
		}
		properties = append(properties, p)
	}
	return properties, true
}

// isPlain reports whether YAML takes a text for just that, wherever it stands.
func isPlain(text string) bool {
	isWordy := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	first, _ := utf8.DecodeRuneInString(text)
	return isWordy(first) && strings.TrimRight(text, " :") == text && !strings.Contains(text, ": ") && !strings.EqualFold(text, "null") &&
		!strings.ContainsFunc(text, func(r rune) bool { return !isWordy(r) && !strings.ContainsRune(" _-./:+", r) })
}
