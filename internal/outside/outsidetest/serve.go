package outsidetest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/crow-mcp/crow"
)

const pageSize = 5

type object = map[string]any

type message struct {
	ID     json.RawMessage
	Method string
	Params struct {
		Name, Cursor string
		Arguments    json.RawMessage
		Meta         struct{ ProgressToken json.RawMessage } `json:"_meta"`
	}
}

type server struct {
	dir     string
	writing sync.Mutex
}

// Main serves and exits if this process was started as a [Mock], and otherwise returns.
func Main() {
	if len(os.Args) < 3 || os.Args[1] != word {
		return
	}
	if os.Args[2] == "worker" {
		time.Sleep(time.Minute)
	} else {
		(&server{dir: os.Args[2]}).serve()
	}
	syscall.Exit(0) // under the race detector, os.Exit waits for a second
}

func (s *server) serve() {
	s.note("started")
	fmt.Fprintln(os.Stderr, "mock is starting")
	switch Mode(s.read("mode")) {
	case CrashesAtStart:
		crash()
	case PrintsBanner:
		fmt.Println("Mock server, ready on stdio")
		time.Sleep(1200 * time.Millisecond)
	case PrintsJunk:
		fmt.Println("<html>junk</html>")
		fallthrough
	case HangsAtStart:
		_, _ = io.Copy(io.Discard, os.Stdin)
	}
	for in := json.NewDecoder(os.Stdin); ; {
		var m message
		if in.Decode(&m) != nil {
			return
		}
		if m.Method == "notifications/cancelled" {
			s.note("cancelled")
		} else if m.ID != nil {
			go s.answer(m)
		}
	}
}

func (s *server) answer(m message) {
	result := object{}
	switch m.Method {
	case "initialize":
		result = object{"protocolVersion": "2025-06-18", "capabilities": object{"tools": object{"listChanged": true}},
			"serverInfo": object{"name": "mock", "version": "1"}}
	case "tools/list":
		tools := s.tools()
		from, _ := strconv.Atoi(m.Params.Cursor)
		to := min(from+pageSize, len(tools))
		if result["tools"] = tools[from:to]; to < len(tools) {
			result["nextCursor"] = strconv.Itoa(to)
		}
	case "tools/call":
		if strings.Contains(string(m.Params.Arguments), `"refuse"`) {
			s.send(object{"id": m.ID, "error": object{"code": -32602, "message": "refused", "data": object{"why": 1}}})
			return
		}
		result = s.call(m)
	}
	if result != nil {
		s.send(object{"id": m.ID, "result": result})
	}
}

func (s *server) tools() (tools []json.RawMessage) {
	list := s.read("tools")
	if list == nil {
		number := func(name string) crow.OutsideTool {
			schema := `{"type":"object","properties":{"size":{"type":"integer"},"steps":{"type":"integer"},"ms":{"type":"integer"}}}`
			return crow.OutsideTool{Name: name, Description: "Act out " + name + ".", InputSchema: json.RawMessage(schema)}
		}
		all := []crow.OutsideTool{Tool("echo", "Repeat the arguments.", "text"), Tool("lookup", "Look a key up.", "key"), number("huge"), number("progress")}
		for name := range strings.FieldsSeq("pid env fail crash junk hang fork media change") {
			all = append(all, Tool(name, "Act out "+name+"."))
		}
		list, _ = json.Marshal(all)
	}
	_ = json.Unmarshal(list, &tools)
	return tools
}

// call returns nil if there is to be no answer.
func (s *server) call(m message) object {
	var args struct {
		Key             string
		Size, Steps, MS int
	}
	_ = json.Unmarshal(m.Params.Arguments, &args)
	switch m.Params.Name {
	case "lookup":
		return text("found " + args.Key)
	case "pid":
		return text(strconv.Itoa(os.Getpid()))
	case "env":
		return text(strings.Join(os.Environ(), "\n"))
	case "fail":
		result := text("it went wrong")
		result["isError"] = true
		return result
	case "crash":
		crash()
	case "junk":
		fmt.Println("<html>junk</html>")
		return nil
	case "hang":
		s.note("hanging")
		return nil
	case "fork":
		worker := exec.Command(os.Args[0], word, "worker")
		if err := worker.Start(); err != nil {
			return text(err.Error())
		}
		return text(strconv.Itoa(worker.Process.Pid))
	case "huge":
		var lines strings.Builder
		size := cmp.Or(args.Size, 1<<20)
		for n := 1; lines.Len() < size; n++ {
			fmt.Fprintf(&lines, "line %d of a long answer\n", n)
		}
		return text(lines.String()[:size])
	case "media":
		return object{"content": json.RawMessage(Media)}
	case "progress":
		steps := cmp.Or(args.Steps, 3)
		for step := 1; step <= steps && m.Params.Meta.ProgressToken != nil; step++ {
			time.Sleep(time.Duration(args.MS) * time.Millisecond)
			s.send(object{"method": "notifications/progress", "params": object{
				"progressToken": m.Params.Meta.ProgressToken, "progress": step, "total": steps, "message": fmt.Sprint("step ", step)}})
		}
		return text("done")
	case "change":
		s.send(object{"method": "notifications/tools/list_changed"})
		return text("announced")
	}
	result := text(string(m.Params.Arguments))
	result["structuredContent"] = m.Params.Arguments
	return result
}

// Media is the content that the tool media returns.
const Media = `[{"type":"text","text":"a picture"},{"type":"image","data":"iVBORw0KGgo=","mimeType":"image/png"},` +
	`{"type":"audio","data":"UklGRg==","mimeType":"audio/wav"},{"type":"resource","resource":{"uri":"mock://note","text":"a note"}},` +
	`{"type":"resource_link","uri":"mock://far","name":"far"},{"type":"hologram","depth":4611686018427387905}]`

func text(t string) object { return object{"content": []object{{"type": "text", "text": t}}} }

func crash() {
	fmt.Fprintln(os.Stderr, "fatal:", os.Getenv("MOCK_SECRET"))
	os.Exit(3)
}

func (s *server) send(m object) {
	m["jsonrpc"] = "2.0"
	s.writing.Lock()
	defer s.writing.Unlock()
	_ = json.NewEncoder(os.Stdout).Encode(m)
}

func (s *server) read(name string) []byte {
	content, err := os.ReadFile(filepath.Join(s.dir, name))
	if err != nil {
		return nil
	}
	return content
}

func (s *server) note(event string) {
	if f, err := os.OpenFile(filepath.Join(s.dir, "events"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		fmt.Fprintln(f, event)
		_ = f.Close()
	}
}
