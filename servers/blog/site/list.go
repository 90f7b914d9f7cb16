package site

import (
	"fmt"
	"strconv"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
)

// How many posts a page of each list has.
const (
	indexLength    = 10
	tagLength      = 50
	songbookLength = 100
)

const songbookPath = "/blog/songbook"

// A list is one page of posts. Newer and Older are addresses, or "".
type list struct {
	Posts         []card
	Number, Pages int
	Newer, Older  string
}

func (v visit) index() (*document, error) {
	return v.list(page{Description: v.settings.Tagline, Path: "/blog", Home: true},
		posts.Query{WithoutTag: crow.FactIf(!v.settings.SongbookOnIndex, posts.SongTag), Limit: indexLength})
}

func (v visit) tag() (*document, error) {
	tag := v.pathValue("tag")
	return v.list(page{Title: "Tagged “" + crow.Clip(tag, 80) + "”", Path: tagPath(tag)}, posts.Query{Tag: tag, Limit: tagLength})
}

func (v visit) songbook() (*document, error) {
	if has, err := v.sections(); err != nil {
		return nil, err
	} else if !has.Songs {
		return nil, errNoPage
	}
	return v.list(page{Title: "Songbook", Path: songbookPath}, posts.Query{Tag: posts.SongTag, Limit: songbookLength})
}

// pageNumber returns the page that the visit asks for. Anything but a positive number asks for the first.
func (v visit) pageNumber() int {
	asked, _ := strconv.ParseInt(v.query.Get("page"), 10, 24) // one out of range gives the largest
	return max(int(asked), 1)
}

// pagesFor counts the pages of a list. The first exists even if it is empty.
func pagesFor(total, length int) int { return max(1, (total+length-1)/length) }

func (v visit) list(p page, q posts.Query) (*document, error) {
	number := v.pageNumber()
	q.Offset = (number - 1) * q.Limit
	found, err := v.posts.List(v.ctx, q)
	if err != nil {
		return nil, err
	}
	l := list{Posts: v.cards(found.Items), Number: number, Pages: pagesFor(found.Total, q.Limit)}
	if number > l.Pages {
		return nil, errNoPage
	}
	address := func(n int) string {
		return crow.FactIf(n >= 1 && n <= l.Pages, p.Path+crow.FactIf(n > 1, fmt.Sprint("?page=", n)))
	}
	l.Newer, l.Older = address(number-1), address(number+1)
	p.Path, p.Main = address(number), l
	return v.html("list", p)
}
