package storage

import (
	"bytes"
	"cmp"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"github.com/crow-mcp/crow"
)

const (
	unknownType = "application/octet-stream"
	// headSize is how much of a file decides its type.
	headSize = 4096
)

var (
	programExtensions = []string{".exe", ".msi", ".bat", ".cmd", ".sh"}
	programSubtypes   = []string{
		"x-executable", "x-msdos-program", "x-msdownload", "x-sh", "x-shellscript", "x-bat", "x-msi",
		"x-elf", "x-sharedlib", "x-mach-binary", "x-ms-installer", "vnd.microsoft.portable-executable",
	}
)

func isProgram(mimeType string) bool { return slices.Contains(programSubtypes, path.Base(mimeType)) }

func programRefused(why string) error {
	return refuse(http.StatusUnsupportedMediaType, "type", crow.Invalid, "programs and shell scripts are not allowed, and %s says that this is one", why)
}

// claimedType returns what a file's label or else its name says that it is, or "".
func claimedType(name, label string) (string, error) {
	label, extension := bareType(label), strings.ToLower(path.Ext(strings.TrimRight(name, ". ")))
	if _, _, err := mime.ParseMediaType(label); label != "" && (err != nil || !strings.Contains(label, "/")) {
		return "", crow.Errorf(crow.Invalid, "mime_type: %.60q is not a type such as image/png", label)
	}
	switch {
	case isProgram(label):
		return "", programRefused("the type " + label)
	case slices.Contains(programExtensions, extension):
		return "", programRefused("the ending " + extension)
	case label != "" && label != unknownType:
		return label, nil
	case extension == ".md" || extension == ".markdown":
		return "text/markdown", nil
	}
	return bareType(mime.TypeByExtension(extension)), nil
}

// actualType returns the type of a file that starts with head. What was claimed
// counts only where the content allows it.
func actualType(claimed string, head []byte) (string, error) {
	found := mimetype.Detect(head)
	name := bareType(found.String())
	if bytes.HasPrefix(head, []byte("MZ")) && bytes.IndexByte(head, 0) < 0 { // words may start with the mark of a Windows program
		name = "text/plain"
	}
	switch {
	case isProgram(name):
		return "", programRefused("its content")
	case isText(name):
		return cmp.Or(crow.FactIf(isText(claimed), claimed), name), nil
	case name == unknownType, isKindOf(claimed, name), path.Base(claimed) == path.Base(name): // audio/webm looks like video/webm
		return cmp.Or(claimed, name), nil
	}
	return name, nil
}

func isText(mimeType string) bool {
	return strings.HasPrefix(mimeType, "text/") || strings.HasSuffix(mimeType, "+xml") || strings.HasSuffix(mimeType, "+json") || isKindOf(mimeType, "text/plain")
}

// isKindOf reports whether a type is built on another, as an e-book is on a zip archive.
func isKindOf(mimeType, base string) bool {
	for t := mimetype.Lookup(mimeType); t != nil; t = t.Parent() {
		if t.Is(base) {
			return true
		}
	}
	return false
}

func bareType(mimeType string) string {
	bare, _, _ := strings.Cut(mimeType, ";")
	return strings.ToLower(strings.TrimSpace(bare))
}
