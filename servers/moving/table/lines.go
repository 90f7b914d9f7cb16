package table

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/moving/intake"
)

// readLines reads JSON Lines. The fields of an object called metadata count as the line's own.
func (r reader) readLines(ctx context.Context, file io.Reader) error {
	return intake.Lines(r.Run, file, func(where string, fields map[string]any) error {
		metadata, nested := fields["metadata"].(map[string]any)
		if nested {
			delete(fields, "metadata")
		}
		return r.put(ctx, where, append(cellsOf(fields), cellsOf(metadata)...))
	})
}

func cellsOf(fields map[string]any) []cell {
	return crow.Map(slices.Sorted(maps.Keys(fields)), func(name string) cell {
		c := newCell(name, textOf(fields[name]))
		if isNested(fields[name]) {
			c.column = ""
		}
		return c
	})
}

func isNested(value any) bool {
	list, _ := value.([]any)
	_, object := value.(map[string]any)
	return object || slices.ContainsFunc(list, isNested)
}

// textOf writes a value of JSON or of SQLite.
func textOf(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case []any:
		return strings.Join(crow.Map(value, textOf), ", ")
	}
	return fmt.Sprint(value)
}
