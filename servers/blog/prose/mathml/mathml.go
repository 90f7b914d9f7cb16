// Package mathml turns the maths of TeX into MathML Core, which browsers
// draw with no script or font of the page's.
//
//	formula, err := mathml.FromTeX(`\frac{a}{b}`, false)
package mathml

import (
	"fmt"
	"html"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxDepth bounds the nesting of a formula.
const maxDepth = 30

// FromTeX returns a math element, on a line of its own if display is set. The
// error names an unknown command or what is not closed.
func FromTeX(tex string, display bool) (string, error) {
	p := parser{rest: tex}
	rows := p.rows()
	p.expect("")
	if p.err != nil {
		return "", p.err
	}
	body, open := rows[0][0], "<math>"
	if len(rows) > 1 || len(rows[0]) > 1 {
		body = table(rows, "aligned")
	}
	if display {
		open = `<math display="block">`
	}
	source := html.EscapeString(strings.TrimSpace(tex))
	return open + "<semantics>" + body + `<annotation encoding="application/x-tex">` + source + "</annotation></semantics></math>", nil
}

type parser struct {
	rest  string
	font  string // the command whose argument is being read
	depth int
	err   error
}

// fail notes the first error, and ends the input.
func (p *parser) fail(format string, args ...any) string {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
	p.rest = ""
	return ""
}

// peek returns the next character or command, or "" at the end.
func (p *parser) peek() string {
	p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace)
	_, length := utf8.DecodeRuneInString(p.rest)
	if strings.HasPrefix(p.rest, `\`) {
		name := p.rest[1:]
		_, one := utf8.DecodeRuneInString(name)
		length += max(one, len(name)-len(strings.TrimLeftFunc(name, latin)))
	}
	return p.rest[:length]
}

func latin(r rune) bool { return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' }

func (p *parser) next() string {
	token := p.peek()
	p.rest = p.rest[len(token):]
	return token
}

func (p *parser) accept(token string) bool {
	if p.peek() != token {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(token string) {
	if found := p.next(); found != token {
		p.fail("expected %q, found %.30q", token, found)
	}
}

// literal reads an argument in braces as text.
func (p *parser) literal() string {
	p.expect("{")
	for i, depth := 0, 0; i < len(p.rest); i++ {
		switch p.rest[i] {
		case '\\':
			i++
		case '{':
			depth++
		case '}':
			if depth--; depth < 0 {
				text := p.rest[:i]
				p.rest = p.rest[i+1:]
				return text
			}
		}
	}
	return p.fail("a brace is not closed")
}

// rows reads cells that & and \\ divide. There is at least one.
func (p *parser) rows() [][]string {
	rows := [][]string{{p.row("")}}
	for {
		switch {
		case p.accept("&"):
			rows[len(rows)-1] = append(rows[len(rows)-1], p.row(""))
		case p.accept(`\\`):
			if strings.HasPrefix(p.rest, "[") { // extra space
				_, p.rest, _ = strings.Cut(p.rest, "]")
			}
			if next := p.peek(); next != `\end` && next != "" {
				rows = append(rows, []string{p.row("")})
			}
		default:
			return rows
		}
	}
}

// row reads up to the end of a group or cell, or to the token end.
func (p *parser) row(end string) string {
	var row strings.Builder
	for {
		switch p.peek() {
		case "", "}", "&", `\\`, `\end`, `\right`, end:
			return tag("mrow", row.String())
		}
		row.WriteString(p.scripted())
	}
}

// scripted reads an atom with its subscript, superscript and primes.
func (p *parser) scripted() string {
	base, first := tag("mrow"), p.peek()
	if first != "_" && first != "^" {
		base = p.atom(true)
	}
	kind := symbols()[first].kind
	limits := kind == large || kind == limit || first == `\underbrace` || first == `\overbrace`
	limits = (p.accept(`\limits`) || limits) && !p.accept(`\nolimits`)
	var below, above, primes string
	for more := true; more; {
		switch {
		case p.accept("'"):
			primes += "′"
			more = len(primes) < maxDepth
		case below == "" && p.accept("_"):
			below = p.atom(false)
		case above == "" && p.accept("^"):
			above = p.atom(false)
		default:
			more = false
		}
	}
	if primes != "" {
		above = tag("mrow", tag(`mo lspace="0" rspace="0"`, primes), above)
	}
	base = attach(base, below, above, limits)
	if (kind == function || first == `\operatorname`) && p.peek() != "(" && p.peek() != `\left` {
		base += space("0.17")
	}
	return base
}

func attach(base, below, above string, limits bool) string {
	names := [3]string{"msub", "msup", "msubsup"}
	if limits {
		names = [3]string{"munder", "mover", "munderover"}
	}
	switch {
	case below != "" && above != "":
		return tag(names[2], base, below, above)
	case below != "":
		return tag(names[0], base, below)
	case above != "":
		return tag(names[1], base, above)
	}
	return base
}

// atom reads one element. As an argument it takes one digit, and otherwise a whole number.
func (p *parser) atom(wholeNumber bool) string {
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > maxDepth {
		return p.fail("nested more than %d deep", maxDepth)
	}
	token := p.next()
	r, _ := utf8.DecodeRuneInString(token)
	if s, known := symbols()[token]; known {
		return s.element(p.font)
	}
	switch {
	case token == "", token == "}", token == "&", token == "^", token == "_":
		return p.fail("an argument is missing")
	case token == "{":
		group := p.row("")
		p.expect("}")
		return group
	case r == '\\':
		return p.command(token[1:])
	case unicode.IsDigit(r):
		if wholeNumber {
			digits := strings.TrimRight(p.rest[:len(p.rest)-len(strings.TrimLeft(p.rest, "0123456789."))], ".")
			token, p.rest = token+digits, p.rest[len(digits):]
		}
		return tag("mn", styled(token, p.font))
	case unicode.IsLetter(r):
		return symbol{letter, token}.element(p.font)
	}
	return tag("mo", html.EscapeString(token))
}

// tag writes an element, whose opening may have attributes.
func tag(opening string, children ...string) string {
	name, _, _ := strings.Cut(opening, " ")
	return "<" + opening + ">" + strings.Join(children, "") + "</" + name + ">"
}

func space(ems string) string { return tag(`mspace width="` + ems + `em"`) }
