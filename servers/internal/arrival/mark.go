package arrival

import (
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
)

// MaxTags is the most characters in the tags of an item: well above what a tool
// takes, so that there is room for a sender's mark.
const MaxTags = 1000

const markPrefix = "shared by "

// Mark returns the tag that names an item's sender.
func Mark(sender string) string { return markPrefix + strings.ReplaceAll(sender, ",", "") }

// Marked returns tags with the sender's mark first, and without any that would name another sender.
func Marked(sender string, tags crow.Tags) crow.Tags {
	return crow.JoinTags(append([]string{Mark(sender)}, slices.DeleteFunc(tags.List(), isMark)...)...)
}

// MarkIn returns the tag that names a sender, or "".
func MarkIn(tags crow.Tags) string {
	list := tags.List()
	if i := slices.IndexFunc(list, isMark); i >= 0 {
		return list[i]
	}
	return ""
}

func isMark(tag string) bool {
	return strings.HasPrefix(strings.ToLower(crow.OneLine(tag)), markPrefix)
}
