package main

import (
	"bytes"
	"fmt"
	"html"
	"strings"
)

// rounded keeps the digits that a rerun would mostly repeat.
func rounded(figure float64) string {
	switch {
	case figure < 1:
		return fmt.Sprintf("%.2f", figure)
	case figure < 10:
		return fmt.Sprintf("%.1f", figure)
	}
	return fmt.Sprintf("%.0f", figure)
}

// chart draws a panel of bars for each measure, two abreast, each on a linear scale from zero.
func chart(standings []standing, memories int) []byte {
	const margin, panelWidth, labelWidth, barWidth, rowHeight = 20, 400, 145, 180, 24
	panelHeight := (len(standings) + 2) * rowHeight
	width, height := 2*panelWidth+margin, (len(measures)+1)/2*panelHeight+2*margin
	var svg bytes.Buffer
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img" font-family="sans-serif" font-size="13" fill="#1f2328">
<title>Crow and two other memory servers</title>
<rect width="100%%" height="100%%" rx="6" fill="#fff"/>
<text x="%d" y="%d" fill="#59636e">Over stdio, with %d memories. Times are medians. Shorter is better.</text>
`, width, height, margin, height-margin, memories)
	for i, m := range measures {
		x, y, longest := margin+i%2*panelWidth, 30+i/2*panelHeight, 0.0
		for _, s := range standings {
			longest = max(longest, s.figures[i])
		}
		fmt.Fprintf(&svg, `<text x="%d" y="%d" font-size="15" font-weight="bold">%s</text>`+"\n", x, y, m.title)
		for _, s := range standings {
			y += rowHeight
			colour, length := "#afb8c1", max(1, int(barWidth*s.figures[i]/longest))
			if strings.HasPrefix(s.name, "Crow") {
				colour = "#0969da"
			}
			fmt.Fprintf(&svg, `<text x="%d" y="%d">%s</text><rect x="%d" y="%d" width="%d" height="16" fill="%s"/><text x="%d" y="%[2]d">%[9]s %s</text>`+"\n",
				x, y, html.EscapeString(s.name), x+labelWidth, y-13, length, colour, x+labelWidth+length+6, rounded(s.figures[i]), m.unit)
		}
	}
	svg.WriteString("</svg>\n")
	return svg.Bytes()
}
