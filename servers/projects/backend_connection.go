package projects

import (
	"context"
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/crow-mcp/crow"
)

// No message here repeats what was given, since that may be a secret.

var (
	variableName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_]\w{0,127}$`) })
	// urlPassword finds a password in a URL, unless a variable stands for it.
	urlPassword = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`://[^/\s:@]*:[^$/\s@][^/\s@]*@`) })
)

// connectionOf returns what is stored of the parameter connection_ref.
func (s server) connectionOf(ctx context.Context, in registerInput) (string, error) {
	switch in.Type {
	case mcpBackend: // [crow.Outside] checks the rest
		if holdsPassword(in.Connection) {
			return "", crow.Errorf(crow.Invalid, "connection_ref: an argument holds a password, and Crow stores none. "+
				"Have the owner put the URL in Crow's .env, and name that variable in envVars, or register a postgres or mysql backend")
		}
		return in.Connection, nil
	case fileBackend:
		path := onlyMember(in.Connection, "path")
		if path == "" {
			return "", crow.Errorf(crow.Invalid, `connection_ref must be {"path": "..."}, with the absolute path of a SQLite file in %s`, s.datasetsDir())
		}
		return s.reachablePath(ctx, in.ProjectID, path)
	}
	variable := onlyMember(in.Connection, "envVar")
	if !variableName().MatchString(variable) {
		return "", crow.Errorf(crow.Invalid, `connection_ref must be {"envVar": "NAME"}, naming the variable in Crow's .env that holds the %s:// URL. `+
			"Never give the URL itself", in.Type)
	}
	return variable, nil
}

// holdsPassword reports whether one of a command's arguments is a URL with a password.
func holdsPassword(connection string) bool {
	var command struct{ Args []string }
	return json.Unmarshal([]byte(connection), &command) == nil && urlPassword().MatchString(strings.Join(command.Args, " "))
}

// onlyMember returns the string under key in a JSON object that has nothing else, or "".
func onlyMember(object, key string) string {
	var members map[string]string
	if json.Unmarshal([]byte(object), &members) != nil || len(members) != 1 {
		return ""
	}
	return members[key]
}

func (s server) datasetsDir() string { return filepath.Join(s.DataDir, "datasets") }

// reachablePath returns the real path of a dataset that the caller may register
// in a project. Only the local user may look beyond the project's own folder,
// where other projects' data lies.
func (s server) reachablePath(ctx context.Context, project crow.ID, path string) (string, error) {
	resolved, err := s.checkPath(ctx, path)
	if isLocalUser(ctx) {
		return resolved, err
	}
	folder, _ := filepath.EvalSymlinks(s.databasesDir(project)) // one that is missing holds nothing
	if err != nil || folder == "" || !strings.HasPrefix(resolved, folder+string(filepath.Separator)) {
		return "", crow.Errorf(crow.Denied, "connection_ref: with access to only some projects, you may register only a SQLite file in %s", s.databasesDir(project))
	}
	return resolved, nil
}
