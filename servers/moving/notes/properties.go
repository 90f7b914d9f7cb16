package notes

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// readProperties reports whether front is front matter. Values stay as they
// were typed, so that YAML makes no number of 007 and no UTC of a local time.
func (n *note) readProperties(front string) bool {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(front), &document); err != nil {
		n.doubts = append(n.doubts, "only its properties, which are not valid YAML and stay in the text")
		return false
	} else if len(document.Content) == 0 {
		return strings.TrimSpace(front) == "" // or else a heading between two rules
	} else if document.Content[0].Kind != yaml.MappingNode {
		return false
	}
	for pair := range slices.Chunk(document.Content[0].Content, 2) {
		p := property{pair[0].Value, valuesOf(pair[1]), pair[1].Kind == yaml.SequenceNode}
		// To YAML, "tags: #one #two" ends in a comment.
		if comment := pair[0].LineComment + pair[1].LineComment; len(p.values) == 0 && len(comment) > 1 && comment[1] != ' ' {
			p.values = []string{comment}
		}
		if name, own := strings.CutPrefix(p.name, ownPrefix); own {
			n.own[name] = strings.Join(p.values, ", ")
		} else if len(p.values) > 0 {
			n.properties = append(n.properties, p)
		}
	}
	return true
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
