package outside

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/crow-mcp/crow"
)

const (
	maxToolName = 128
	maxToolSize = 256 << 10
)

// readTools returns the usable entries of a server's list, and notes why each other one is left out.
func readTools(entries []json.RawMessage, note func(line string) string) []crow.OutsideTool {
	tools, taken := []crow.OutsideTool{}, map[string]bool{}
	for i, entry := range entries {
		tool, err := readTool(entry)
		if err == nil && taken[tool.Name] {
			err = errors.New("an earlier one has its name")
		}
		if err != nil {
			note(fmt.Sprintf("crow: tool %d of the list is left out: %v", i+1, err))
			continue
		}
		tools, taken[tool.Name] = append(tools, tool), true
	}
	return tools
}

func readTool(entry json.RawMessage) (tool crow.OutsideTool, err error) {
	switch {
	case len(entry) > maxToolSize:
		return tool, fmt.Errorf("it is larger than %d KiB", maxToolSize>>10)
	case !jsontext.Value(entry).IsValid() || json.Unmarshal(entry, &tool) != nil:
		return tool, errors.New("it is not in the form that MCP prescribes")
	case tool.Name == "" || len(tool.Name) > maxToolName || strings.ContainsFunc(tool.Name, func(r rune) bool { return !unicode.IsPrint(r) }):
		return tool, errors.New("its name is empty, too long or not printable")
	}
	var schema map[string]json.RawMessage
	if json.Unmarshal(tool.InputSchema, &schema) != nil || schema == nil {
		schema = map[string]json.RawMessage{}
	}
	if string(schema["type"]) != `"object"` {
		schema["type"] = json.RawMessage(`"object"`)
		tool.InputSchema = json.RawMessage(encode(schema))
	}
	return tool, nil
}

// sameTool ignores the order of keys, which some servers change from run to run.
func sameTool(a, b crow.OutsideTool) bool {
	return a.Name == b.Name && a.Title == b.Title && a.Description == b.Description &&
		sameJSON(a.InputSchema, b.InputSchema) && sameJSON(a.OutputSchema, b.OutputSchema) && sameJSON(a.Annotations, b.Annotations)
}

func sameJSON(a, b []byte) bool {
	if bytes.Equal(a, b) {
		return true
	}
	x, y, exact := jsontext.Value(a).Clone(), jsontext.Value(b).Clone(), jsontext.CanonicalizeRawInts(false)
	return x.Canonicalize(exact) == nil && y.Canonicalize(exact) == nil && bytes.Equal(x, y)
}

// encode writes compact JSON, of values that cannot fail to have it.
func encode(v any) string {
	var text strings.Builder
	out := json.NewEncoder(&text)
	out.SetEscapeHTML(false)
	_ = out.Encode(v)
	return strings.TrimSuffix(text.String(), "\n")
}

func digestOf(v any) string {
	sum := sha256.Sum256([]byte(encode(v)))
	return hex.EncodeToString(sum[:])
}
