package surface

// growStack has a request's new stack grow at once to what SQLite needs. Left
// to itself it doubles several times, and each time walks ever more frames.
//
//go:noinline
func growStack(i int) byte {
	var frame [16 << 10]byte
	return frame[i]
}
