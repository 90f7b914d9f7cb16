package speech

import (
	"bytes"
	"testing"
)

// FuzzTrack checks that a track is whole frames, so that another file can follow it.
func FuzzTrack(f *testing.F) {
	frame := append([]byte("\xff\xf3\xe4\xc4"), make([]byte, 476)...)
	f.Add(bytes.Join([][]byte{[]byte("ID3\x04\x00\x00\x00\x00\x00\x02.."), frame, frame, frame[:99]}, nil))
	f.Add([]byte("ID3\x04\x00\x10\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, file []byte) {
		var sound track
		if heard := sound.add(file); heard != (sound.duration > 0) || len(sound.frames) > len(file) {
			t.Fatalf("heard is %v, with %d bytes and %v", heard, len(sound.frames), sound.duration)
		}
		for rest := sound.frames; len(rest) > 0; {
			size, _ := frameAt(rest)
			if size == 0 || size > len(rest) {
				t.Fatalf("the last %d bytes are no frame", len(rest))
			}
			rest = rest[size:]
		}
	})
}
