package storage_test

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/auth"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/projects"
	"github.com/crow-mcp/crow/servers/storage"
)

func TestPermissionsHoldForEveryOperation(t *testing.T) {
	s := newShelf(t)
	project, other := s.Create("create_project", args{"name": "Tides"}), s.Create("create_project", args{"name": "Winds"})
	for contact, role := range map[int]string{1: "guest", 2: "viewer", 3: "editor"} {
		s.Call("add_member", args{"project_id": project, "contact_id": contact, "role": role})
	}
	own := s.upload("diary.txt", "barnacles at home")
	for name, c := range map[string]struct {
		caller      crow.Caller
		read, write bool
	}{
		"guest":             {crow.Caller{Contact: 1}, false, false},
		"viewer":            {crow.Caller{Contact: 2}, true, false},
		"editor":            {crow.Caller{Contact: 3}, true, true},
		"no member":         {crow.Caller{Contact: 4}, false, false},
		"token for it":      {crow.Caller{Projects: []crow.ID{project}}, true, true},
		"token for another": {crow.Caller{Projects: []crow.ID{other}}, false, false},
		"token that reads":  {crow.Caller{Projects: []crow.ID{project}, ReadOnly: true}, true, false},
	} {
		t.Run(name, func(t *testing.T) {
			file, them := s.upload("survey.txt", "barnacles on the pier", args{"project_id": project}), s.In(t).As(c.caller)
			check := func(allowed bool, what string, err error) {
				t.Helper()
				if allowed && err != nil || !allowed && crow.KindOf(err) != crow.Denied {
					t.Errorf("%s: allowed is %v, but got %v", what, allowed, err)
				}
			}
			try := func(allowed bool, tool string, a args) {
				t.Helper()
				_, err := them.Try(tool, a)
				check(allowed, tool, err)
			}
			for _, tool := range []string{"get_file_url", "read_file", "delete_file"} {
				try(false, tool, args{"s3_key": own.Key})
			}
			try(false, "upload_file", uploading("a", "x"))
			try(false, "list_backgrounds", nil)
			try(false, "set_background", args{"name": "none"})
			try(c.read, "get_file_url", args{"s3_key": file.Key})
			try(c.read, "read_file", args{"s3_key": file.Key})
			try(c.read, "list_files", args{"project_id": project})
			try(c.write, "upload_file", uploading("a", "x", args{"project_id": project}))
			for _, found := range []string{them.Call("list_files", nil), them.Call("deep_recall", args{"topic": "barnacles"})} {
				them.WantNo(found, "diary")
				if c.read {
					them.Want(found, "survey.txt")
				} else {
					them.WantNo(found, "survey")
					them.Want(them.Call("storage_stats", nil), "0 files in your projects")
				}
			}
			check(c.write, "Delete", s.files.Delete(them.Context(), file.Key))
			_, err := s.files.Move(them.Context(), storage.Disk, nil)
			check(false, "Move", err)
		})
	}
	s.Settle()
	s.Want(s.Call("audit_log", args{"project_id": project, "limit": 500}), "file.upload", "file.read", "file.delete", "access.deny")
}

func TestALinkEndsWithItsMakersMembership(t *testing.T) {
	s := newShelf(t).serve()
	member := args{"project_id": s.Create("create_project", args{"name": "Tides"}), "contact_id": 7}
	s.Call("add_member", args{"project_id": 1, "contact_id": 7, "role": "editor"})
	them := s.As(crow.Caller{Contact: 7})
	down := s.lineAfter(them.Call("upload_file", uploading("a.txt", "x", args{"project_id": 1})), "Download URL")
	up := s.lineAfter(them.Call("upload_file", args{"file_name": "b.txt", "project_id": 1}), "Upload URL")
	s.send(200, "GET", down, nil)
	s.Call("remove_member", member)
	s.send(403, "GET", down, nil)
	s.send(403, "PUT", up, unsized("x"))
}

func TestALinkEndsWithItsMakersToken(t *testing.T) {
	s := newShelf(t).serve()
	file := s.upload("a.txt", "x")
	secret, them := s.newToken("laptop", auth.Limits{}), s.As(crow.Caller{Name: "laptop", Via: "http"})
	down := s.base + s.send(302, "GET", s.base+"/storage/file/"+file.Key, nil, "Authorization", "Bearer "+secret).header.Get("Location")
	up := s.lineAfter(them.Call("upload_file", args{"file_name": "b.txt"}), "Upload URL")
	owners := s.lineAfter(s.Call("get_file_url", args{"s3_key": file.Key}), "Download URL")
	s.send(200, "GET", down, nil)
	_, err := auth.NewTokens(s.Env).Replace(t.Context(), "laptop", auth.Limits{})
	s.must(err)
	s.Want(s.send(403, "GET", down, nil).body, "revoked")
	s.send(403, "PUT", up, unsized("x"))
	s.send(200, "GET", owners, nil)
}

// pairings stands in for the sharing server, which imports this one.
type pairings struct {
	crow.Instances
	ended atomic.Bool
}

func (p *pairings) Paired(context.Context) (map[string]crow.ID, error) {
	if p.ended.Load() {
		return map[string]crow.ID{"laptop": 2}, nil // another machine has taken the name
	}
	return map[string]crow.ID{"laptop": 1}, nil
}

func TestALinkEndsWithItsMakersPairing(t *testing.T) {
	t.Parallel()
	var fleet pairings
	c := crowtest.NewWith(t, map[string]string{"PORT": "0"}, memory.New, projects.New, func(env *crow.Env) crow.Server {
		server := storage.New(env)
		server.Instances = &fleet
		return server
	})
	s := (&shelf{Crow: c, t: t, files: storage.FilesOf(c.Env)}).serve()
	them := s.As(crow.Caller{Name: "laptop", Via: crow.ViaInstance, Only: []string{"storage"}})
	down := s.lineAfter(them.Call("get_file_url", args{"s3_key": s.upload("a.txt", "x").Key}), "Download URL")
	s.send(200, "GET", down, nil)
	fleet.ended.Store(true)
	s.Want(s.send(403, "GET", down, nil).body, "revoked")
}

func TestFilesOutlastTheirProject(t *testing.T) {
	s := newShelf(t)
	project := s.Create("create_project", args{"name": "Tides"})
	s.Call("add_member", args{"project_id": project, "contact_id": 7, "role": "editor"})
	file, member := args{"s3_key": s.upload("survey.txt", "barnacles", args{"project_id": project}).Key}, s.As(crow.Caller{Contact: 7})

	s.Call("update_project", args{"id": project, "status": "archived"})
	s.Want(s.Call("list_files", nil), "0 files")
	s.Want(s.Call("list_files", args{"project_id": "Tides"}), "survey.txt")
	s.Fail(crow.Conflict, "delete_file", file)
	s.Call("update_project", args{"id": project, "status": "active"})

	s.Confirm("delete_research", args{"kind": "project", "id": project})
	member.Fail(crow.Denied, "read_file", file)
	s.WantNo(member.Call("list_files", nil)+s.Call("deep_recall", args{"topic": "barnacles"}), "survey")
	s.Call("undo", args{"kind": "project", "id": project})
	s.Want(member.Call("read_file", file), "barnacles")

	s.Confirm("delete_research", args{"kind": "project", "id": project, "permanent": true})
	s.Want(s.Call("list_files", nil), "survey.txt")
	s.Confirm("delete_file", file)
	s.wantFiles(0)
}
