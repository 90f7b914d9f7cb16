// Package safehtml reduces untrusted HTML to text, structure, links, media and
// MathML. What it returns runs no script, sets no style, loads nothing from
// another host and closes all that it opens.
//
//	body := safehtml.Policy{}.Clean(article)
package safehtml

import (
	"net/url"
	"strings"
	"sync"
)

// A Policy adapts the rules to one use. The zero Policy is the strictest.
type Policy struct {
	// Resolve, if set, rewrites each address, and says whether it is the
	// site's own. Any other image, sound or film becomes a link.
	Resolve func(address *url.URL) (resolved string, own bool)
	// Class, if set, says which class names stay.
	Class func(name string) bool
	// IDs keeps the attribute id, for links within the page.
	IDs bool
	// IDPrefix is put before each id, and in each link to one.
	IDPrefix string
	// ShowUnknown keeps as text what only looks like a tag, as in List<String>.
	ShowUnknown bool
	// Refused, if set, is called for each element, attribute or address that is not allowed.
	Refused func()
}

// A role says how an element is treated.
type role uint8

const (
	unknown   role = iota
	inline         // kept
	formula        // kept, and all that may stand within math
	block          // kept, and ends a paragraph
	void           // kept, and has no content
	unwrapped      // only its content is kept
	hidden         // dropped with its content
)

var roles = sync.OnceValue(func() map[string]role {
	all := map[string]role{}
	for r, names := range map[role]string{
		inline: `a abbr audio b bdi bdo cite code del dfn em i ins kbd mark q rp rt ruby s samp small span strike strong sub sup time u var video`,
		formula: `annotation math merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms mspace msqrt mstyle msub msubsup msup
			mtable mtd mtext mtr munder munderover semantics`,
		block: `aside blockquote caption dd details div dl dt figcaption figure h1 h2 h3 h4 h5 h6 li ol p pre section summary
			table tbody td tfoot th thead tr ul`,
		void: "br hr img input source wbr",
		unwrapped: `address area article base big body button center col colgroup dialog embed fieldset font footer form frame frameset head header
			hgroup html label legend link main map marquee menu meta nav nobr object optgroup option param picture select track tt`,
		hidden: "iframe noembed noframes noscript plaintext script style svg template textarea title xmp",
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = r
		}
	}
	return all
})

// plainAttributes are harmless with any value, on any element that is kept.
const plainAttributes = " accent accentunder align alt aria-label checked colspan columnalign controls datetime dir disabled display displaystyle" +
	" encoding height lang largeop linethickness loading loop lspace mathvariant maxsize minsize movablelimits muted open preload reversed role" +
	" rowspan rspace scope start stretchy title type width "

// among reports whether name is in a list that has a space on each side of every word.
func among(list, name string) bool { return strings.Contains(list, " "+name+" ") }

// address returns an address as it may be written, or "" if it is refused.
func (p Policy) address(raw string) (address string, own bool) {
	// Browsers skip tabs and line ends, and read a backslash as a slash.
	raw = strings.Map(func(r rune) rune {
		if r < ' ' {
			return -1
		}
		return r
	}, strings.ReplaceAll(strings.TrimSpace(raw), `\`, "%5C"))
	raw = strings.TrimSpace(raw)
	u, err := url.Parse(raw)
	if err != nil { // as people type it, a percent sign may stand for itself
		raw = strings.ReplaceAll(raw, "%", "%25")
		u, err = url.Parse(raw)
	}
	if err == nil && p.Resolve != nil {
		raw, own = p.Resolve(u)
		u, err = url.Parse(raw)
	}
	if err != nil || u.Scheme != "" && !among(" http https mailto tel ", u.Scheme) {
		p.refuse()
		return "", false
	}
	if id, within := strings.CutPrefix(raw, "#"); within {
		raw = "#" + p.IDPrefix + id
	}
	return raw, own
}

// Local reports whether a browser would look for an address on the page's own host.
func Local(address *url.URL) bool {
	return address.Scheme == "" && address.Host == "" && !strings.HasPrefix(address.String(), "//")
}

func (p Policy) refuse() {
	if p.Refused != nil {
		p.Refused()
	}
}
