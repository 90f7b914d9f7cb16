package chordpro

import "strings"

// A quality is a kind of chord.
type quality struct {
	name string
	// intervals are semitones above the root, in rising order.
	intervals []int
	// shapes are movable guitar shapes at their lowest position, with the root
	// on the lowest string that sounds.
	shapes string
}

// plainQuality rewrites the many spellings of a quality as the one that qualityOf knows.
func plainQuality(written string) string {
	name := strings.NewReplacer("(", "", ")", "", ",", "", " ", "", "/", "", "♯", "#", "♭", "b",
		"Major", "maj", "major", "maj", "Maj", "maj", "MAJ", "maj", "maj", "maj", "madd", "madd", "ma", "maj",
		"Minor", "m", "minor", "m", "Min", "m", "min", "m", "mi", "m", "M", "maj",
		"Δ", "^", "∆", "^", "△", "^", "°", "dim", "º", "dim", "o7", "dim7", "dom", "", "Ø", "ø", "-5", "b5", "+5", "#5",
	).Replace(written)
	if rest, minor := strings.CutPrefix(name, "-"); minor {
		name = "m" + rest
	}
	return strings.ToLower(strings.Replace(name, "-9", "b9", 1))
}

// qualityOf returns the quality with that name, and whether there is one.
func qualityOf(written string) (quality, bool) {
	is := func(name, shapes string, intervals ...int) (quality, bool) {
		return quality{name, intervals, shapes}, true
	}
	switch plainQuality(written) {
	case "", "maj":
		return is("", "022100 x02220", 0, 4, 7)
	case "m":
		return is("m", "022000 x02210", 0, 3, 7)
	case "5":
		return is("5", "022xxx x022xx", 0, 7)
	case "7":
		return is("7", "020100 x02020", 0, 4, 7, 10)
	case "maj7", "^", "^7":
		return is("maj7", "0x110x x02120", 0, 4, 7, 11)
	case "m7":
		return is("m7", "020000 x02010", 0, 3, 7, 10)
	case "m7b5", "ø", "ø7":
		return is("m7b5", "1x110x x0101x xx0111", 0, 3, 6, 10)
	case "dim":
		return is("dim", "x0121x xx0131", 0, 3, 6)
	case "dim7":
		return is("dim7", "x1202x xx0101 1x010x", 0, 3, 6, 9)
	case "aug", "+", "#5":
		return is("aug", "x3211x xx3221", 0, 4, 8)
	case "sus2", "2":
		return is("sus2", "x02200 xx0230", 0, 2, 7)
	case "sus4", "sus", "4":
		return is("sus4", "022200 x02230", 0, 5, 7)
	case "6":
		return is("6", "x2110x 1x021x xx0202", 0, 4, 7, 9)
	case "m6":
		return is("m6", "1x011x x1x021 xx0201", 0, 3, 7, 9)
	case "9":
		return is("9", "x1011x 020102", 0, 4, 7, 10, 14)
	case "m9":
		return is("m9", "x2022x 020002", 0, 3, 7, 10, 14)
	case "maj9", "^9":
		return is("maj9", "x1021x xx1031", 0, 4, 7, 11, 14)
	case "add9", "add2":
		return is("add9", "xx2102", 0, 4, 7, 14)
	case "7sus4", "7sus":
		return is("7sus4", "020200 x02030", 0, 5, 7, 10)
	case "7b9":
		return is("7b9", "x1010x xx1020", 0, 4, 7, 10, 13)
	case "7#9", "7+9":
		return is("7#9", "x1012x xx1022", 0, 4, 7, 10, 15)
	case "11":
		return is("11", "x00000 2x210x", 0, 4, 7, 10, 14, 17)
	case "13":
		return is("13", "0x012x x0x022", 0, 4, 7, 10, 14, 21)
	case "m11":
		return is("m11", "2x220x x20220", 0, 3, 7, 10, 14, 17)
	case "69", "6add9":
		return is("69", "x10011", 0, 4, 7, 9, 14)
	case "mmaj7", "m^7":
		return is("mmaj7", "021000 x02110", 0, 3, 7, 11)
	case "madd9":
		return is("madd9", "xx2002", 0, 3, 7, 14)
	case "7#5", "aug7", "+7", "7+":
		return is("7#5", "0x011x", 0, 4, 8, 10)
	case "7b5":
		return is("7b5", "1x120x x0102x", 0, 4, 6, 10)
	}
	return quality{}, false
}

// needs reports whether a guitarist, with six strings and four fingers, must
// play an interval. The plain fifth of a rich chord goes first, then the ninth
// under a higher note, and the major third that would clash with an eleventh.
func (q quality) needs(interval int) bool {
	top := q.intervals[len(q.intervals)-1]
	switch interval {
	case 7:
		return len(q.intervals) < 4
	case 14:
		return top == 14
	case 4:
		return top != 17
	}
	return true
}
