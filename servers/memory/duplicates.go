package memory

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
)

// A statement is what two memories must have in common for one to stand for both.
type statement struct {
	audience
	category, context, wording string
}

func (m memory) statement() statement {
	return statement{m.audience(), m.Category, wording(m.Context), wording(m.Content)}
}

// wording returns a text's words, in order, without what cannot change a fact:
// spacing, quotation marks, the punctuation that ends a word, "the", and the
// capital of an ordinary word. So every number, name and negation is in it.
func wording(text string) string {
	var kept []string
	for i, word := range strings.Fields(strings.ReplaceAll(canonical(text), "’", "'")) {
		word = strings.TrimRight(strings.TrimLeft(word, `"“`), `.,;:!"”。，！`)
		_, size := utf8.DecodeRuneInString(word)
		ordinary := !strings.ContainsFunc(word[size:], func(r rune) bool { return !unicode.IsLower(r) })
		if ordinary && (i == 0 || utf8.RuneCountInString(word) > 2) { // unlike "vitamin A" or "5 Mb"
			word = strings.ToLower(word)
		}
		if word != "" && word != "the" {
			kept = append(kept, word)
		}
	}
	return strings.Join(kept, " ")
}

// judge returns what is to become of memories that have nearly the same words,
// oldest first. Of those that make the same statement, the most important stays,
// or else the oldest. Whatever differs more is left for the owner to decide.
func judge(twins []memory) (findings []finding) {
	slices.SortStableFunc(twins, func(a, b memory) int { return b.Importance - a.Importance })
	kept, first := map[statement]crow.ID{}, map[audience]crow.ID{}
	for _, m := range twins {
		says := m.statement()
		switch {
		case kept[says] != 0 && m.Importance < important:
			findings = append(findings, finding{ID: m.ID, Verdict: duplicate, Of: kept[says]})
		case first[says.audience] != 0:
			findings = append(findings, finding{ID: m.ID, Verdict: similar, Of: cmp.Or(kept[says], first[says.audience])})
		}
		kept[says], first[says.audience] = cmp.Or(kept[says], m.ID), cmp.Or(first[says.audience], m.ID)
	}
	return findings
}
