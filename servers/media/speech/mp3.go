package speech

import (
	"bytes"
	"time"
)

// A track is MP3 audio that is joined from several files.
type track struct {
	frames   []byte
	duration time.Duration
}

// add appends a file's sound, and reports whether it has any. Tags are left out,
// and so is the frame that states the file's length: a player would stop there.
func (t *track) add(file []byte) bool {
	before := len(t.frames)
	for rest, first := skipID3(file), true; ; first = false {
		size, duration := frameAt(rest)
		if size == 0 || size > len(rest) {
			return len(t.frames) > before
		}
		frame := rest[:size]
		if !first || !statesLength(frame) {
			t.frames, t.duration = append(t.frames, frame...), t.duration+duration
		}
		rest = skipID3(rest[size:]) // a service that streams may join files itself
	}
}

func statesLength(frame []byte) bool {
	head := frame[:min(len(frame), 42)]
	return bytes.Contains(head, []byte("Xing")) || bytes.Contains(head, []byte("Info")) || bytes.Contains(head, []byte("VBRI"))
}

func skipID3(b []byte) []byte {
	if len(b) < 10 || string(b[:3]) != "ID3" {
		return b
	}
	size := 10 + (int(b[6])<<21 | int(b[7])<<14 | int(b[8])<<7 | int(b[9]))
	if hasFooter := b[5]&0x10 != 0; hasFooter {
		size += 10
	}
	return b[min(size, len(b)):]
}

// frameAt reads the header of a Layer III frame. The size is zero if b starts with none.
func frameAt(b []byte) (size int, duration time.Duration) {
	if len(b) < 4 || b[0] != 0xff || b[1]&0xe6 != 0xe2 {
		return 0, 0
	}
	const mpeg1 = 3
	version, samples := b[1]>>3&3, 576
	kilobits := [16]int{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}
	if version == mpeg1 {
		samples, kilobits = 1152, [16]int{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}
	}
	hertz := [4]int{44100, 48000, 32000}[b[2]>>2&3] * [4]int{1, 0, 2, 4}[version] / 4
	rate, padding := kilobits[b[2]>>4]*1000, int(b[2]>>1&1)
	if hertz == 0 || rate == 0 {
		return 0, 0
	}
	return samples/8*rate/hertz + padding, time.Duration(samples) * time.Second / time.Duration(hertz)
}
