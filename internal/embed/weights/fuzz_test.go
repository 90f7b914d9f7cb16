package weights_test

import (
	"testing"
)

func FuzzOpen(f *testing.F) {
	f.Add(header)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, header string) {
		opened, err := open(t, dir, file(header))
		if err != nil {
			return
		}
		defer opened.Close()
		if tensor, err := opened.Tensor("w"); err == nil && 4*len(tensor.Data) > len(data) {
			t.Errorf("%d numbers came from %d bytes", len(tensor.Data), len(data))
		}
	})
}
