package feed

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
)

// maxSubscriptions is the most feeds in one OPML file.
const maxSubscriptions = 10_000

// A Subscription is one feed in an OPML file.
type Subscription struct {
	// Title may be empty.
	Title string
	// URL is as the file has it, with a scheme added if it had none. It may be unusable.
	URL     string
	SiteURL string
	// Category is the folder. Nested folders are joined, as in "Science / Space".
	Category string
}

const folderSeparator = " / "

// ReadOPML returns the feeds of an OPML file in order, each once. The error is
// [crow.Invalid] for a file that is not OPML, is cut short or lists no feed.
func ReadOPML(data []byte) ([]Subscription, error) {
	text, err := decode(data, "")
	if err != nil {
		return nil, err
	}
	if err := checkNesting(text); err != nil {
		return nil, err
	}
	var file struct {
		XMLName  xml.Name
		Outlines []outline `xml:"body>outline"`
	}
	err = lenient(text).Decode(&file)
	switch {
	case errors.Is(err, io.EOF), file.XMLName.Local != "" && !strings.EqualFold(file.XMLName.Local, "opml"):
		return nil, crow.Errorf(crow.Invalid, "the file is not OPML; it starts %.60q", text)
	case err != nil:
		return nil, crow.Errorf(crow.Invalid, "the OPML file is malformed or cut short: %.200s", err.Error())
	}
	all := collect(nil, file.Outlines, "", map[string]bool{})
	switch {
	case len(all) == 0:
		return nil, crow.Errorf(crow.Invalid, "the OPML file lists no feeds: no outline has an xmlUrl")
	case len(all) > maxSubscriptions:
		return nil, crow.Errorf(crow.Invalid, "the OPML file lists %d feeds, and the limit is %d", len(all), maxSubscriptions)
	}
	return all, nil
}

type outline struct {
	Attrs    []xml.Attr `xml:",any,attr"`
	Outlines []outline  `xml:"outline"`
}

// get ignores letter case, on which exporters disagree.
func (o *outline) get(name string) string {
	for _, a := range o.Attrs {
		if strings.EqualFold(a.Name.Local, name) {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

func (o *outline) set(name, value string) {
	if value != "" {
		o.Attrs = append(o.Attrs, xml.Attr{Name: xml.Name{Local: name}, Value: value})
	}
}

func collect(all []Subscription, outlines []outline, folder string, seen map[string]bool) []Subscription {
	for _, o := range outlines {
		title, address, inner := clipped(cmp.Or(o.get("text"), o.get("title")), maxTitle), Address(o.get("xmlUrl")), folder
		switch {
		case address == "" && title != "":
			inner = clipped(strings.TrimPrefix(folder+folderSeparator+title, folderSeparator), maxTitle)
		case address != "" && !seen[address]:
			seen[address] = true
			tag, _, _ := strings.Cut(o.get("category"), ",")
			tag = clipped(strings.ReplaceAll(strings.Trim(tag, "/"), "/", folderSeparator), maxTitle)
			all = append(all, Subscription{Title: title, URL: address, SiteURL: o.get("htmlUrl"), Category: cmp.Or(folder, tag)})
		}
		all = collect(all, o.Outlines, inner, seen)
	}
	return all
}

// WriteOPML returns an OPML 2.0 file in which each category is a folder.
func WriteOPML(title string, subscriptions []Subscription) ([]byte, error) {
	var body outline
	for _, s := range subscriptions {
		parent := &body
		for name := range strings.SplitSeq(s.Category, folderSeparator) {
			if name != "" {
				parent = parent.folder(name)
			}
		}
		var o outline
		o.set("type", "rss")
		o.set("text", cmp.Or(s.Title, s.URL))
		o.set("title", s.Title)
		o.set("xmlUrl", s.URL)
		o.set("htmlUrl", s.SiteURL)
		parent.Outlines = append(parent.Outlines, o)
	}
	data, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"opml"`
		Version string   `xml:"version,attr"`
		Title   string   `xml:"head>title"`
		Body    outline  `xml:"body"`
	}{Version: "2.0", Title: title, Body: body}, "", "  ")
	return slices.Concat([]byte(xml.Header), data, []byte("\n")), err
}

// folder returns the folder of that name within o, which it adds if need be.
func (o *outline) folder(name string) *outline {
	i := slices.IndexFunc(o.Outlines, func(child outline) bool { return len(child.Outlines) > 0 && child.Attrs[0].Value == name })
	if i < 0 {
		i, o.Outlines = len(o.Outlines), append(o.Outlines, outline{})
		o.Outlines[i].set("text", name)
	}
	return &o.Outlines[i]
}
