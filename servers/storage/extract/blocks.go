package extract

import "io"

const (
	blockSize = 256 << 10
	maxBlocks = 16
)

// A blockReader turns many small reads into few large ones, since each may be
// a request to an object store. After its first error it reads no more.
type blockReader struct {
	file   *io.SectionReader
	recent []block // oldest first
	served int64   // how many bytes were asked for
	err    error
}

type block struct {
	start int64
	data  []byte
}

// ReadAt must stay inside the file, and is not for concurrent use.
func (b *blockReader) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) && b.err == nil {
		at := offset + int64(n)
		n += copy(p[n:], b.load(at - at%blockSize)[at%blockSize:])
	}
	if b.err != nil {
		return 0, b.err
	}
	b.served += int64(n)
	return n, nil
}

func (b *blockReader) load(start int64) []byte {
	for _, kept := range b.recent {
		if kept.start == start {
			return kept.data
		}
	}
	data := make([]byte, min(blockSize, b.file.Size()-start))
	_, b.err = io.ReadFull(io.NewSectionReader(b.file, start, blockSize), data)
	b.recent = append(b.recent[max(0, len(b.recent)+1-maxBlocks):], block{start, data})
	return data
}
