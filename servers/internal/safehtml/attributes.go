package safehtml

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

func attribute(tag html.Token, key string) string {
	for _, a := range tag.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

// attributes returns those that a tag keeps, and whether the tag is kept at all.
// For media from elsewhere it writes a link instead.
func (c *cleaner) attributes(tag html.Token) (kept []html.Attribute, keep bool) {
	set := func(key, value string) {
		if !slices.ContainsFunc(kept, func(a html.Attribute) bool { return a.Key == key }) {
			kept = append(kept, html.Attribute{Key: key, Val: value})
		}
	}
	media := among(" img audio video source ", tag.Data)
	for _, a := range tag.Attr {
		switch {
		case among(plainAttributes, a.Key):
			set(a.Key, a.Val)
		case a.Key == "id" && c.IDs:
			set(a.Key, c.IDPrefix+a.Val)
		case a.Key == "class" && c.Class != nil:
			if names := slices.DeleteFunc(strings.Fields(a.Val), func(name string) bool { return !c.Class(name) }); len(names) > 0 {
				set(a.Key, strings.Join(names, " "))
			}
		case a.Key == "href" && tag.Data == "a":
			if address, _ := c.address(a.Val); address != "" {
				set(a.Key, address)
			}
		case a.Key == "src" && tag.Data == "img" && strings.HasPrefix(a.Val, "data:image/"):
			set(a.Key, a.Val)
		case a.Key == "poster" && tag.Data == "video":
			if address, own := c.address(a.Val); own {
				set(a.Key, address)
			}
		case a.Key == "src" && media:
			address, own := c.address(a.Val)
			if !own {
				c.link(address, cmp.Or(attribute(tag, "alt"), attribute(tag, "title")))
				return nil, false
			}
			set(a.Key, address)
		default:
			c.refuse()
		}
	}
	switch tag.Data {
	case "img":
		set("loading", "lazy")
	case "audio", "video":
		set("controls", "")
	case "input":
		if attribute(tag, "type") != "checkbox" {
			c.refuse()
			return nil, false
		}
		set("disabled", "")
	}
	return kept, true
}
