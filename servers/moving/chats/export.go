// Package chats imports the data exports of ChatGPT and Claude as conversations,
// and has the tools that read and delete them.
package chats

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/moving/intake"
)

// Importer reads an export's zip, its unpacked folder, or one file of conversations.
func Importer(env *crow.Env) crow.Importer {
	return crow.Importer{
		Name: "a ChatGPT or Claude data export", As: "chats", Accepts: accepts,
		AcceptsFolder: func(folder fs.FS) bool { return len(listsIn(folder)) > 0 },
		Import: func(ctx context.Context, req crow.ImportRequest) (crow.Result, error) {
			if req.Project != 0 {
				return crow.Result{}, crow.Errorf(crow.Invalid, "conversations belong to no project: import them without one")
			}
			r := reader{Run: intake.Start(env, req)}
			var err error
			r.sink, err = r.Into(ctx, intake.Table{
				Portable: Portable(env), Kind: table, Rising: "last_message_at",
				Fields: []string{"title", "transcript", "messages", "last_message_at"},
			})
			if err != nil {
				return crow.Result{}, err
			}
			if req.Folder != nil {
				err = r.readFolder(ctx, req.Folder)
			} else {
				err = r.read(ctx, req.Name, req.File)
			}
			r.Notef("A conversation keeps what was said on the branch that it ended on. Images, sound, reasoning and the output of tools stay behind.")
			return r.Finish(ctx, err)
		},
	}
}

func isList(name string) bool {
	return strings.HasPrefix(name, "conversations") && path.Ext(name) == ".json"
}

func accepts(name string, head []byte) bool {
	head = intake.Head(head)
	return isList(name) || path.Ext(name) == ".json" && bytes.HasPrefix(head, []byte("[")) &&
		(bytes.Contains(head, []byte(`"chat_messages"`)) || bytes.Contains(head, []byte(`"mapping"`)))
}

func listsIn(folder fs.FS) []string {
	entries, _ := fs.ReadDir(folder, ".") // one that cannot be read has none
	return slices.DeleteFunc(crow.Map(entries, fs.DirEntry.Name), func(name string) bool { return !isList(name) })
}

type reader struct {
	*intake.Run
	sink *intake.Sink
}

func (r reader) readFolder(ctx context.Context, folder fs.FS) error {
	names := listsIn(folder)
	if len(names) == 0 {
		return crow.Errorf(crow.Invalid, "there is no conversations.json in it")
	}
	for _, name := range names {
		file, err := folder.Open(name)
		if err != nil {
			return crow.Errorf(crow.Invalid, "cannot read %s: %w", name, err)
		}
		err = r.read(ctx, name, file)
		if file.Close(); err != nil {
			return err
		}
	}
	for _, name := range []string{"memories.json", "projects.json", "group_chats.json"} {
		if _, err := fs.Stat(folder, name); err == nil {
			r.Skip(name, "only conversations are imported")
		}
	}
	return nil
}

// maxConversation is the most bytes of JSON in one conversation.
const maxConversation = 64 << 20

// read takes one conversation at a time from a list.
func (r reader) read(ctx context.Context, name string, file io.Reader) error {
	limited := &io.LimitedReader{R: intake.Text(file), N: maxConversation}
	list := jsontext.NewDecoder(limited, intake.Lenient())
	if start, err := list.ReadToken(); err != nil || start.Kind() != '[' {
		return crow.Errorf(crow.Invalid, "%s is not a JSON list of conversations", name)
	}
	for n := 1; list.PeekKind() != ']'; n++ {
		where := fmt.Sprintf("conversation %d of %s", n, name)
		limited.N = maxConversation
		raw, err := list.ReadValue()
		if err != nil && limited.N == 0 {
			return crow.Errorf(crow.Invalid, "%s is larger than %d MB", where, maxConversation>>20)
		} else if errors.Is(err, io.ErrUnexpectedEOF) {
			return crow.Errorf(crow.Invalid, "the file breaks off at %s: download the export again", where)
		} else if err != nil {
			return crow.Errorf(crow.Invalid, "cannot read %s: %w", where, err)
		}
		if err := r.put(ctx, where, raw); err != nil {
			return err
		}
	}
	if _, err := list.ReadToken(); err != nil {
		return err
	} else if _, err := list.ReadToken(); !errors.Is(err, io.EOF) { // a zip's checksum is tested at the end
		return crow.Errorf(crow.Invalid, "%s is damaged, or goes on after its list of conversations", name)
	}
	return nil
}

func (r reader) put(ctx context.Context, where string, raw []byte) error {
	var either struct {
		chatGPT
		claude
	}
	var c conversation
	switch err := json.Unmarshal(raw, &either, intake.Lenient()); {
	case err != nil:
		r.Skip(where, "it is not in the form that ChatGPT or Claude export")
		return nil
	case either.Mapping != nil:
		c = either.chatGPT.conversation()
	case either.Messages != nil:
		c = either.claude.conversation()
	default:
		r.Skip(where, "it has neither ChatGPT's mapping nor Claude's chat_messages")
		return nil
	}
	if c.messages == 0 {
		r.Skip(where, "nothing was said in it")
		return nil
	}
	return r.sink.Put(ctx, intake.Entry{Where: where, Key: c.key(), Record: c.record(), Follows: true})
}
