package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"time"
)

type object = map[string]any

// A session is an MCP client. It is not an SDK's, whose own work would outweigh the quickest calls.
type session struct {
	server *exec.Cmd
	// exchange sends a message, and returns the answer if it is a request.
	exchange func(message []byte, request bool) (answer, error)
	lastID   int
}

type answer struct {
	Method string
	Error  *struct{ Message string }
	Result struct {
		Content []struct{ Text string }
		IsError bool
	}
}

// dial starts a stdio server, and returns once it has listed its tools. The caller stops it.
func dial(server *exec.Cmd) (*session, error) {
	stdin, err := server.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := server.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := server.Start(); err != nil {
		return nil, err
	}
	answers := json.NewDecoder(bufio.NewReader(stdout))
	s := &session{server: server, exchange: func(message []byte, request bool) (answer, error) {
		_, err := stdin.Write(append(message, '\n'))
		for request && err == nil {
			var a answer
			if err = answers.Decode(&a); err == nil && a.Method == "" {
				return a, nil
			}
		}
		return answer{}, err
	}}
	if err := s.greet(); err != nil {
		stop(server)
		return nil, fmt.Errorf("start %s: %w", server.Path, err)
	}
	return s, nil
}

func (s *session) greet() error {
	hello := object{"protocolVersion": "2025-11-25", "capabilities": object{}, "clientInfo": object{"name": "crow-bench", "version": "1"}}
	if _, err := s.request("initialize", hello); err != nil {
		return err
	}
	if _, err := s.exchange([]byte(`{"jsonrpc":"2.0","method":"notifications/initialized"}`), false); err != nil {
		return err
	}
	_, err := s.request("tools/list", object{})
	return err
}

func (s *session) request(method string, params object) (text string, err error) {
	s.lastID++
	message, err := json.Marshal(object{"jsonrpc": "2.0", "id": s.lastID, "method": method, "params": params})
	if err != nil {
		return "", err
	}
	a, err := s.exchange(message, true)
	if err != nil {
		return "", fmt.Errorf("%s: %w", method, err)
	}
	for _, block := range a.Result.Content {
		text += block.Text
	}
	switch {
	case a.Error != nil:
		return "", errors.New(a.Error.Message)
	case a.Result.IsError:
		return "", errors.New(text)
	}
	return text, nil
}

// call times a tool. A result that is marked as an error is returned as one.
func (s *session) call(tool string, arguments any) (string, cost, error) {
	return measure(s.server.Process.Pid, func() (string, error) {
		return s.request("tools/call", object{"name": tool, "arguments": arguments})
	})
}

// act times an action of Crow's router, which takes each as a tool too.
func (s *session) act(action, params string) (string, cost, error) {
	return s.call("crow_"+action, json.RawMessage(params))
}

// act times an action on the command line, from the start of the process to its end.
func (h home) act(action, params string) (string, cost, error) {
	cmd, began := h.command("call", action, params), time.Now()
	text, err := output(cmd)
	if err != nil {
		return "", cost{}, err
	}
	return text, cost{time.Since(began), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}, nil
}
