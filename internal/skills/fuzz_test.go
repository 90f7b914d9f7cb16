package skills

import (
	"strings"
	"testing"
)

func FuzzParse(f *testing.F) {
	f.Add("---\r\nname: Field Notes\r\ndescription: >\r\n  When: out\r\ntriggers: [a, {b: c}]\r\ntools:\r\n- &x y\r\n- *x\r\n---\r\n# Title\r\nText")
	f.Fuzz(func(t *testing.T, text string) {
		s := parse(text)
		if s.Name != slug(s.Name) || s.Description == "" || strings.Contains(s.Description, "\n") ||
			len(s.Triggers) > maxListed || len(s.Tools) > maxListed || !strings.Contains(s.Text, s.Body) {
			t.Errorf("%+v", s)
		}
	})
}
