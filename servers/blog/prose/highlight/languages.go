package highlight

import (
	"strings"
	"sync"
)

type language struct {
	comments   []string // what starts a comment that ends with its line
	blocks     []string // pairs that enclose a comment
	quotes     string   // each encloses a string on one line
	longQuotes []string // each encloses a string of any length
	keywords   map[string]bool
	anyCase    bool
	data       bool // it has keys, and words with hyphens and apostrophes
	// scan, if set, replaces all the above.
	scan func(before, rest string) (class string, length int)
}

var languages = sync.OnceValue(func() map[string]*language {
	all := map[string]*language{}
	add := func(names string, l language, keywords string) {
		l.keywords = map[string]bool{}
		for word := range strings.FieldsSeq(keywords) {
			l.keywords[word] = true
		}
		for name := range strings.FieldsSeq(names) {
			all[name] = &l
		}
	}
	const (
		quotes = `"'`
		flow   = "if else for while do switch case default break continue return true false "
		object = flow + "class new this null try catch finally throw public private protected static import interface enum "
	)
	slashes, stars, hash := []string{"//"}, []string{"/*", "*/"}, []string{"#"}
	braces := func(quotes string, long ...string) language {
		return language{comments: slashes, blocks: stars, quotes: quotes, longQuotes: long}
	}
	script := language{comments: hash, quotes: quotes, longQuotes: []string{`"""`, "'''"}}
	settings := script
	settings.data = true

	add("go golang", braces(quotes, "`"), `break case chan const continue default defer else fallthrough false for func go goto if import
		interface iota map nil package range return select struct switch true type var`)
	add("javascript js jsx mjs typescript ts tsx", braces(quotes, "`"), object+`as async await const declare delete export extends from function
		implements in instanceof keyof let of readonly super type typeof undefined var void yield`)
	add("c h cpp c++ cc hpp objc arduino", braces(quotes), object+`auto bool char const constexpr define delete double endif extern float goto ifdef
		ifndef include inline int long namespace nullptr NULL override short signed sizeof struct template typedef typename union unsigned using virtual void`)
	add("java csharp cs c# dart groovy", braces(quotes, `"""`), object+`abstract async await bool boolean byte char const double extends final float
		foreach implements in instanceof int long namespace override package readonly record string struct super throws using var void`)
	add("kotlin kt scala swift", braces(quotes, `"""`), object+`as async await data def extends extension fun func guard in init is let match nil
		object override package protocol sealed self struct suspend throws trait val var when`)
	add("rust rs", braces(`"`), `as async await break const continue crate dyn else enum extern false fn for if impl in let loop match mod move mut
		pub ref return self Self static struct super trait true type unsafe use where while`)
	add("php", braces(quotes), object+"as const echo elseif extends fn foreach function implements match namespace require use")
	add("python py python3", script, `and as assert async await break case class continue def del elif else except False finally for from global if
		import in is lambda match None nonlocal not or pass raise return True try while with yield`)
	add("ruby rb elixir ex", script, `and begin case class def defmodule defp do else elsif end ensure false fn if in module next nil not or
		require rescue return self then true unless until when while yield`)
	add("r", script, "break else FALSE for function if in Inf NA NaN next NULL repeat return TRUE while")
	add("julia jl", language{comments: hash, quotes: `"`}, `begin break catch const continue do else elseif end export false for function if import
		in let macro module return struct true try using while`)
	add("sh bash zsh shell console", script, "case do done elif else esac exit export fi for function if in local return then until while")
	add("dockerfile docker", script, "ADD ARG AS CMD COPY ENTRYPOINT ENV EXPOSE FROM HEALTHCHECK LABEL RUN USER VOLUME WORKDIR")
	add("lua", language{comments: []string{"--"}, blocks: []string{"--[[", "]]"}, quotes: quotes},
		"and break do else elseif end false for function if in local nil not or repeat return then true until while")
	add("haskell hs elm", language{comments: []string{"--"}, blocks: []string{"{-", "-}"}, quotes: `"`},
		"case class data deriving do else if import in instance let module newtype of then type where")
	add("sql sqlite postgresql postgres mysql", language{comments: []string{"--"}, blocks: stars, quotes: "'", anyCase: true},
		`all alter and as asc begin between by case commit create default delete desc distinct drop else end exists foreign from group having in
		index inner insert into is join key left like limit not null offset on or order outer over partition primary references returning right
		select set table then union unique update using values view when where with`)
	add("yaml yml toml ini conf hcl", settings, "true false null")
	add("json jsonc json5", language{comments: slashes, quotes: `"`, data: true}, "true false null")
	add("css scss less", language{blocks: stars, quotes: quotes, data: true}, "import important keyframes media supports")
	add("html xml svg vue", language{scan: scanMarkup}, "")
	add("diff patch", language{scan: scanDiff}, "")
	return all
})
