package site

import (
	"cmp"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/blog/prose"
)

const podcastLength = 200

type podcastChannel struct {
	rssChannel
	Language string          `xml:"language"`
	Author   string          `xml:"itunes:author"`
	Summary  string          `xml:"itunes:summary"`
	Type     string          `xml:"itunes:type"`
	Image    *itunesImage    `xml:"itunes:image"`
	Owner    itunesOwner     `xml:"itunes:owner"`
	Category *itunesCategory `xml:"itunes:category"`
	Explicit bool            `xml:"itunes:explicit"`
	Episodes []episode       `xml:"item"`
}

type episode struct {
	rssItem
	Notes     string       `xml:"content:encoded"`
	Enclosure *enclosure   `xml:"enclosure"`
	Author    string       `xml:"itunes:author,omitempty"`
	Duration  string       `xml:"itunes:duration,omitempty"`
	Number    uint64       `xml:"itunes:episode,omitempty"`
	Season    uint64       `xml:"itunes:season,omitempty"`
	Image     *itunesImage `xml:"itunes:image"`
}

type enclosure struct {
	URL    string `xml:"url,attr"`
	Length int64  `xml:"length,attr"`
	Type   string `xml:"type,attr"`
}

type itunesImage struct {
	Href string `xml:"href,attr"`
}

type itunesOwner struct {
	Name  string `xml:"itunes:name"`
	Email string `xml:"itunes:email,omitempty"`
}

type itunesCategory struct {
	Text   string          `xml:"text,attr"`
	Within *itunesCategory `xml:"itunes:category"`
}

func (v visit) podcast() (*document, error) {
	cards, changed, err := v.newest(posts.Query{Tag: posts.PodcastTag, WithContent: true, Limit: podcastLength})
	if err != nil {
		return nil, err
	}
	s := v.settings
	author := cmp.Or(s.Author, s.Title)
	channel := podcastChannel{
		rssChannel: v.rssChannel(changed), Language: s.PodcastLanguage, Author: author, Summary: cmp.Or(s.Tagline, s.Title),
		Type: s.PodcastType, Image: v.artwork(s.PodcastCoverURL, ""), Owner: itunesOwner{author, s.PodcastOwnerEmail},
		Category: category(s.PodcastCategory),
	}
	for _, c := range cards {
		e, err := v.episode(c)
		if err != nil {
			return nil, err
		}
		channel.Episodes = append(channel.Episodes, e)
	}
	doc, err := xmlDocument("application/xml", rssFeed{
		Version: "2.0", Atom: atomSpace, DC: dcSpace, Channel: channel,
		Content: "http://purl.org/rss/1.0/modules/content/", ITunes: "http://www.itunes.com/dtds/podcast-1.0.dtd",
	})
	doc.brief = true
	return doc, err
}

func (v visit) episode(c card) (episode, error) {
	headers, text := c.Headers()
	notes, err := prose.Render(v.ctx, v.Env, text, func(key string) string { return v.origin + prose.MediaPath(key) })
	if err != nil {
		return episode{}, err
	}
	e := episode{
		rssItem: v.rssItem(c), Notes: string(notes), Author: c.Author,
		Duration: headers.Get("duration"), Image: v.artwork(headers.Get("artwork"), c.CoverKey),
	}
	// Directories take only whole numbers. Anything else gives zero, which is left out.
	e.Number, _ = strconv.ParseUint(headers.Get("episode"), 10, 32)
	e.Season, _ = strconv.ParseUint(headers.Get("season"), 10, 32)
	e.Enclosure, err = v.enclosure(headers.Get("audio"))
	return e, err
}

// enclosure returns nil if there is no recording to fetch. Only a stored one
// has a length: another host is never asked.
func (v visit) enclosure(audio string) (*enclosure, error) {
	address, err := url.Parse(linkTo(audio).from(v.origin))
	if err != nil || address.Host == "" {
		return nil, err
	}
	e := &enclosure{URL: address.String(), Type: audioType(address.Path)}
	if key, stored := posts.StorageKey(audio); stored {
		file, err := v.publicFile(v.ctx, key)
		if crow.KindOf(err) == crow.NotFound {
			return nil, nil
		}
		e.Length = file.Size
		return e, err
	}
	return e, nil
}

func audioType(name string) string {
	switch strings.ToLower(path.Ext(name)) {
	case ".m4a", ".aac":
		return "audio/x-m4a"
	case ".ogg", ".opus":
		return "audio/ogg"
	case ".wav":
		return "audio/wav"
	}
	return "audio/mpeg"
}

// artwork returns the picture at an address, or else the stored one, or nil.
func (v visit) artwork(address, key string) *itunesImage {
	if href := cmp.Or(linkTo(address), linkTo("storage:"+key)).from(v.origin); href != "" {
		return &itunesImage{href}
	}
	return nil
}

// category reads a name such as "Arts > Books".
func category(name string) *itunesCategory {
	outer, inner, _ := strings.Cut(name, ">")
	if outer = strings.TrimSpace(outer); outer == "" {
		return nil
	}
	return &itunesCategory{outer, category(inner)}
}
