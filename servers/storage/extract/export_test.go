package extract

import "io"

var ReadPDFWithin = readPDFWithin

const BlockSize = blockSize

func InBlocks(file *io.SectionReader) io.ReaderAt { return &blockReader{file: file} }
