package mathml

import (
	"html"
	"strings"
)

// command reads the arguments of a command that is not a symbol.
func (p *parser) command(name string) string {
	switch name {
	case "frac", "dfrac", "tfrac", "cfrac":
		return tag("mfrac", p.atom(false), p.atom(false))
	case "binom", "dbinom", "tbinom":
		return fenced("(", tag(`mfrac linethickness="0"`, p.atom(false), p.atom(false)), ")")
	case "sqrt":
		if !p.accept("[") {
			return tag("msqrt", p.atom(false))
		}
		index := p.row("]")
		p.expect("]")
		return tag("mroot", p.atom(false), index)
	case "text", "textrm", "textit", "textbf", "texttt", "textsf", "mbox":
		return tag("mtext", html.EscapeString(styled(plain(p.literal()), name)))
	case "tag":
		return tag("mrow", space("2"), tag("mtext", "("+html.EscapeString(plain(p.literal()))+")"))
	case "operatorname":
		p.accept("*")
		return symbol{function, plain(p.literal())}.element("")
	case "mathrm", "mathit", "mathbf", "boldsymbol", "bm", "mathbb", "mathcal", "mathscr", "mathfrak", "mathsf", "mathtt":
		defer func(outer string) { p.font = outer }(p.font)
		p.font = name
		return p.atom(false)
	case "overset", "stackrel", "underset":
		mark, base := p.atom(false), p.atom(false)
		if name == "underset" {
			return tag("munder", base, mark)
		}
		return tag("mover", base, mark)
	case "xrightarrow":
		return tag("mover", tag("mo", "→"), p.atom(false))
	case "boxed":
		return tag(`mrow class="tex-boxed"`, p.atom(false))
	case "phantom":
		return tag("mphantom", p.atom(false))
	case "pmod":
		return tag("mrow", space("0.5"), tag("mtext", "(mod\u00a0"), p.atom(false), tag("mtext", ")"))
	case "not":
		return strings.Replace(p.atom(false), "</", "\u0338</", 1)
	case "displaystyle":
		return tag(`mstyle displaystyle="true"`, p.row(""))
	case "textstyle":
		return tag(`mstyle displaystyle="false"`, p.row(""))
	case "label":
		p.literal()
		return tag("mrow")
	case "nonumber", "notag", "hline":
		return tag("mrow")
	case "left":
		left, body := p.delimiter(), p.row("")
		p.expect(`\right`)
		return fenced(left, body, p.delimiter())
	case "middle":
		return stretched(p.delimiter())
	case "begin":
		return p.environment(p.literal())
	}
	return p.decoration(name)
}

// decoration reads an accent or a delimiter of a fixed size.
func (p *parser) decoration(name string) string {
	if size, sized := map[string]string{"big": "1.2", "Big": "1.8", "bigg": "2.4", "Bigg": "3"}[strings.TrimRight(name, "lrm")]; sized {
		return tag(`mo stretchy="true" minsize="`+size+`em" maxsize="`+size+`em"`, p.delimiter())
	}
	mark, known := accents()[name]
	switch {
	case !known:
		return p.fail(`unknown command \%.30s`, name)
	case strings.HasPrefix(name, "under"):
		return tag(`munder accentunder="true"`, p.atom(false), stretched(mark))
	case strings.HasPrefix(name, "over"), strings.HasPrefix(name, "wide"):
		return tag(`mover accent="true"`, p.atom(false), stretched(mark))
	}
	return tag(`mover accent="true"`, p.atom(false), tag(`mo stretchy="false"`, mark))
}

// plain resolves the escapes in a text, and keeps its spaces from collapsing.
func plain(text string) string {
	return strings.NewReplacer(`\ `, "\u00a0", `\,`, "\u2009", " ", "\u00a0", "~", "\u00a0",
		`\%`, "%", `\$`, "$", `\&`, "&", `\_`, "_", `\#`, "#", `\{`, "{", `\}`, "}").Replace(text)
}

func (p *parser) delimiter() string {
	token := p.next()
	if s := symbols()[token]; s.kind == fence {
		return s.text
	} else if token != "." {
		p.fail("%.30q is not a delimiter", token)
	}
	return ""
}

func stretched(mark string) string {
	if mark == "" {
		return ""
	}
	return tag(`mo stretchy="true"`, mark)
}

func fenced(left, body, right string) string {
	return tag("mrow", stretched(left), body, stretched(right))
}

func (p *parser) environment(name string) string {
	if name == "array" {
		p.literal() // its columns
	}
	rows := p.rows()
	p.expect(`\end`)
	if p.literal() != name {
		return p.fail("%.30q is not closed", name)
	}
	switch strings.TrimSuffix(name, "*") {
	case "align", "aligned", "split", "eqnarray":
		return table(rows, "aligned")
	case "equation", "gather", "gathered", "multline":
		return table(rows, "lines")
	case "cases":
		return fenced("{", table(rows, "cases"), "")
	}
	fences, known := map[string][2]string{
		"array": {}, "matrix": {}, "smallmatrix": {},
		"pmatrix": {"(", ")"}, "bmatrix": {"[", "]"}, "Bmatrix": {"{", "}"}, "vmatrix": {"|", "|"}, "Vmatrix": {"‖", "‖"},
	}[name]
	if !known {
		return p.fail("unknown environment %.30q", name)
	}
	return fenced(fences[0], table(rows, "matrix"), fences[1])
}

// table gives its layout as a class, since MathML Core leaves alignment to CSS.
func table(rows [][]string, layout string) string {
	var body strings.Builder
	for _, row := range rows {
		body.WriteString("<mtr><mtd>" + strings.Join(row, "</mtd><mtd>") + "</mtd></mtr>")
	}
	opening := `mtable class="tex-` + layout + `"`
	if layout == "aligned" || layout == "lines" {
		opening += ` displaystyle="true"`
	}
	return tag(opening, body.String())
}
