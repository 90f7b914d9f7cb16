package chart

import (
	"encoding/xml"
	"fmt"
)

// A picture is drawn narrow and shown wider, so that its text can still be read on a phone.
const (
	pictureWidth  = 440
	pictureMargin = 12
	pictureZoom   = 1.4
)

// A Picture is a drawing as a file of its own, to be shown as an image.
type Picture struct {
	// SVG has a size, and is dark on white, since an image takes no colour from its page.
	SVG string
	// About says in a line what it shows.
	About string
}

// PictureOf frames what [Plot.SVG] drew.
func PictureOf(drawing string) (Picture, error) {
	var root struct {
		Height float64 `xml:"height,attr"`
		About  string  `xml:"aria-label,attr"`
	}
	if err := xml.Unmarshal([]byte(drawing), &root); err != nil {
		return Picture{}, fmt.Errorf("read a drawing: %w", err)
	}
	width, height := float64(pictureWidth+2*pictureMargin), root.Height+2*pictureMargin
	return Picture{fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="0 0 %.0f %.0f" color="#1d1f29">`+
		`<rect width="100%%" height="100%%" rx="6" fill="#fff"/><svg x="%d" y="%[5]d" width="%d" height="%.0f">%s</svg></svg>`,
		width*pictureZoom, height*pictureZoom, width, height, pictureMargin, pictureWidth, root.Height, drawing), root.About}, nil
}
