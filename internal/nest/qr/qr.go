// Package qr draws QR codes for the owner's pages.
package qr

import (
	"fmt"
	"html/template"
	"image/color"
	"strings"

	"github.com/boombuler/barcode/qr"
)

const (
	margin = 4 // modules of white round the code, which scanners need
	scale  = 4 // pixels for each module
)

// SVG returns text as a QR code, black on white in any theme. label names the
// picture for screen readers. A text of over about 2,300 bytes is an error.
func SVG(text, label string) (template.HTML, error) {
	code, err := qr.Encode(text, qr.M, qr.Auto)
	if err != nil {
		return "", fmt.Errorf("draw a QR code: %w", err)
	}
	var path strings.Builder
	size := code.Bounds().Dx()
	for i := range size * size {
		if x, y := i%size, i/size; color.GrayModel.Convert(code.At(x, y)) == (color.Gray{}) {
			fmt.Fprintf(&path, "M%d %dh1v1h-1z", x+margin, y+margin)
		}
	}
	size += 2 * margin
	return template.HTML(fmt.Sprintf( //nolint:gosec // label is escaped, and the rest is numbers
		`<svg class="qr" role="img" aria-label="%s" width="%d" viewBox="0 0 %d %[3]d" shape-rendering="crispEdges">`+
			`<rect width="100%%" height="100%%" fill="#fff"/><path fill="#000" d="%s"/></svg>`,
		template.HTMLEscapeString(label), size*scale, size, &path)), nil
}
