// Package library keeps the sources that the owner follows, their articles,
// and what the owner did with them. It fetches nothing.
//
//	page, err := library.Of(env).List(ctx, library.Query{Unread: true, Limit: 20})
package library

import (
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/crow-mcp/crow"
)

// Table holds the articles, and Kind is the word for one.
const (
	Table = "media_articles"
	Kind  = "article"
)

// A Library reads and writes sources and articles.
type Library struct{ env *crow.Env }

// Of returns the library of a Crow. It does no I/O.
func Of(env *crow.Env) Library { return Library{env} }

// Fold returns the form in which categories and topics are compared.
func Fold(name string) string { return norm.NFC.String(cases.Fold().String(strings.TrimSpace(name))) }
