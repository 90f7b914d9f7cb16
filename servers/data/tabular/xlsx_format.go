package tabular

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/crow-mcp/crow/servers/data/dataset"
)

// A format is what a cell's number format says about its meaning.
type format struct {
	day, clock bool
	// digits is a pattern such as 00000 or 000-0000 that pads an id with zeros.
	digits string
}

func (w *workbook) readFormats(ctx context.Context, name string) error {
	type entry struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []entry `xml:"numFmts>numFmt"`
		Cells  []entry `xml:"cellXfs>xf"`
	}
	if err := w.decode(ctx, name, &styles); err != nil {
		return err
	}
	custom := map[int]format{}
	for _, e := range styles.Custom {
		custom[e.ID] = parseFormat(e.Code)
	}
	for _, e := range styles.Cells {
		f, ok := custom[e.ID]
		if !ok {
			f = builtInFormat(e.ID)
		}
		w.formats = append(w.formats, f)
	}
	return nil
}

func builtInFormat(id int) format {
	in := func(low, high int) bool { return low <= id && id <= high }
	return format{
		day:   in(14, 17) || id == 22 || in(27, 31) || in(34, 36) || in(50, 58),
		clock: in(18, 22) || in(32, 33) || in(45, 47),
	}
}

// parseFormat reads a format code, less its quoted text, colours and locales.
func parseFormat(code string) format {
	var b strings.Builder
	for code = strings.ToLower(code); code != "" && code[0] != ';'; {
		first := code[0]
		switch code = code[1:]; first {
		case '"':
			var literal string
			if literal, code, _ = strings.Cut(code, `"`); literal == "-" {
				b.WriteByte('-')
			}
		case '[':
			var inside string
			if inside, code, _ = strings.Cut(code, "]"); strings.Trim(inside, "hms") == "" {
				b.WriteByte('h') // elapsed time
			}
		case '\\', '_', '*':
			if first != '\\' || !strings.HasPrefix(code, "-") {
				code = code[min(1, len(code)):]
			}
		default:
			b.WriteByte(first)
		}
	}
	plain := b.String()
	if strings.HasPrefix(plain, "00") && strings.Trim(plain, "0-") == "" && len(plain) < 40 {
		return format{digits: plain}
	}
	clock := strings.ContainsAny(plain, "hs")
	return format{clock: clock, day: strings.ContainsAny(plain, "dy") || !clock && strings.Contains(plain, "m")}
}

// cell returns a number as what its format shows it to be.
func (f format) cell(value float64, from1904 bool) cell {
	const lastDay = 2_958_465 // 9999-12-31
	switch {
	case value < 0 && (!f.day || !from1904), value > lastDay && f.digits == "":
	case f.day && value > -lastDay:
		return cell{text: spell(fromSerial(value, from1904), f.clock)}
	case f.clock:
		elapsed := time.Duration(math.Round(math.Mod(value, 1)*86_400_000)) * time.Millisecond
		return cell{text: fmt.Sprintf("%02d%s", int(value)*24+int(elapsed.Hours()), time.Time{}.Add(elapsed).Format(":04:05.999"))}
	case f.digits != "" && value == math.Trunc(value) && value < 1e15:
		text := fmt.Sprintf("%0*d", strings.Count(f.digits, "0"), int64(value))
		for i, r := range f.digits {
			if r == '-' {
				text = text[:i] + "-" + text[i:]
			}
		}
		return cell{text: text}
	}
	return cell{dataset.FormatFloat(value, 64), true}
}
