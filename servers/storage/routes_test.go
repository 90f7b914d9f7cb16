package storage_test

import (
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/auth"
)

func (s *shelf) link(key string) string {
	return s.lineAfter(s.Call("get_file_url", args{"s3_key": key, "expiry": 60}), "Download URL")
}

func TestADownloadLink(t *testing.T) {
	s := newShelf(t).serve()
	file, other := s.upload("Größe \"1\".txt", "0123456789"), s.upload("b.txt", "secret")
	link := s.link(file.Key)
	whole := s.send(200, "GET", link, nil)
	s.Want(whole.body+whole.header.Get("Content-Disposition"), "0123456789", "filename*=utf-8''Gr%C3%B6%C3%9Fe%20%221%22.txt")
	if part := s.send(206, "GET", link, nil, "Range", "bytes=2-4"); part.body != "234" {
		t.Errorf("the range is %q", part.body)
	}
	s.send(200, "HEAD", link, nil)
	s.send(416, "GET", link, nil, "Range", "bytes=10-")
	s.send(304, "GET", link, nil, "If-None-Match", whole.header.Get("ETag"))
	s.send(304, "GET", link, nil, "If-Modified-Since", whole.header.Get("Last-Modified"))

	bare, _, _ := strings.Cut(link, "?")
	for _, changed := range []string{bare, link[:len(link)-1], strings.Replace(link, file.Key, other.Key, 1), strings.Replace(link, "token=1", "token=2", 1)} {
		s.send(403, "GET", changed, nil)
	}
	s.send(403, "PUT", link, unsized("new"))
	gone := s.link(other.Key)
	s.Confirm("delete_file", args{"s3_key": other.Key})
	s.send(404, "GET", gone, nil)
	s.Advance(61 * time.Second)
	s.Want(s.send(403, "GET", link, nil).body, "expired")
}

func TestAnUploadedPageCannotRun(t *testing.T) {
	s := newShelf(t).serve()
	for content, disposition := range map[string]string{
		"<html><script>go()</script>":                               "attachment",
		`<svg xmlns="http://www.w3.org/2000/svg" onload="go()"/>`:   "attachment",
		`<?xml version="1.0"?><a xmlns="http://www.w3.org/1999/"/>`: "attachment",
		pngStart: "inline",
	} {
		h := s.send(200, "GET", s.link(s.upload("a.png", content, args{"mime_type": "image/png"}).Key), nil).header
		if !strings.HasPrefix(h.Get("Content-Disposition"), disposition) || !strings.HasPrefix(h.Get("Content-Security-Policy"), "sandbox; default-src 'none'") ||
			h.Get("X-Content-Type-Options") != "nosniff" {
			t.Errorf("%q is served with %v", content, h)
		}
	}
}

func TestAnUploadLink(t *testing.T) {
	s := newShelf(t, "MAX_UPLOAD_SIZE", "5000").serve()
	project := s.Create("create_project", args{"name": "Tides"})
	offer := s.Call("upload_file", args{"file_name": "log.txt", "project_id": project})
	key, link := s.lineAfter(offer, "Key:"), s.lineAfter(offer, "Upload URL:")
	s.send(413, "PUT", link, strings.NewReader(strings.Repeat("x", 5001)))
	s.send(413, "PUT", link, unsized(strings.Repeat("x", 5001)))
	s.send(415, "PUT", link, unsized("#!/bin/bash\nls\n"))
	s.send(400, "PUT", link, unsized("--b--"), "Content-Type", "multipart/form-data; boundary=b")
	s.send(403, "GET", link, nil)
	s.wantFiles(0)

	s.send(200, "PUT", link, unsized("Spring tide"), "Content-Type", "application/x-www-form-urlencoded")
	s.send(409, "PUT", link, unsized("Neap tide"))
	s.Want(key+s.content(key), "projects/tides-1/", "Spring tide")
	s.Want(s.Call("list_files", nil), "11 bytes | text/plain")
	s.Want(s.Call("audit_log", args{"project_id": project}), "file.upload.presign", "file.upload | file:1")

	late := s.lineAfter(s.Call("upload_file", args{"file_name": "late.txt", "project_id": project}), "Upload URL:")
	s.Call("update_project", args{"id": project, "status": "archived"})
	s.Want(s.send(409, "PUT", late, unsized("x")).body, "archived")
	s.Advance(61 * time.Minute)
	s.send(403, "PUT", late, unsized("x"))
	s.wantFiles(1)
}

func TestTheQuotaHoldsOverHTTP(t *testing.T) {
	s := newShelf(t, "STORAGE_QUOTA_MB", "1").serve()
	link := s.lineAfter(s.Call("upload_file", args{"file_name": "b"}), "Upload URL:")
	s.upload("a", strings.Repeat("\x00", megabyte-3))
	s.send(507, "PUT", link, strings.NewReader("1234"))
	s.send(507, "PUT", link, unsized("1234"))
	s.post(507, s.token, "@c", "1234")
	s.wantFiles(1)
}

func TestTheUploadForm(t *testing.T) {
	s := newShelf(t, "MAX_UPLOAD_SIZE", "5000").serve()
	s.Create("create_project", args{"name": "Tides"})
	s.Create("create_project", args{"name": "Winds"})
	s.Create("add_note", args{"content": "Measure twice", "project_id": 1})
	for code, fields := range map[string][]string{
		"ref_not_found":        {"reference_type", "research_source", "reference_id", "9"},
		"ref_project_required": {"reference_type", "research_note", "reference_id", "1"},
		"ref_project_mismatch": {"reference_type", "research_note", "reference_id", "1", "project_id", "2"},
	} {
		s.Want(s.post(403, s.token, append(fields, "@a.txt", "x")...).field("code"), code)
	}
	s.post(401, "wrong", "@a.txt", "x")
	s.post(400, s.token, "bucket", "b")
	s.post(400, s.token, "@a.txt", "x", "@b.txt", "y")
	s.post(400, s.token, "@a.txt", "x", "project_id", "first")
	s.post(413, s.token, "@a.txt", strings.Repeat("x", 5001))
	s.Want(s.post(415, s.token, "@a.bat", "x").field("error"), "not allowed")
	s.send(400, "POST", s.base+"/storage/upload", unsized("--b\r\nContent-Disposition: form-data; name=file; filename=a\r\n\r\nhalf of it"),
		"Content-Type", "multipart/form-data; boundary=b", "Authorization", "Bearer "+s.token)
	s.wantFiles(0)

	made := s.post(201, s.token, `@C:\Users\me\gauge.txt`, "1.9 m", "project_id", "1", "reference_type", "research_note", "reference_id", "1")
	s.Want(made.body, `"key":"projects/tides-1/1804680000000-gauge.txt","name":"gauge.txt","size":5,`, `"project_id":1`)
	s.Want(s.send(200, "GET", made.field("url"), nil).body, "1.9 m")

	route := s.base + "/storage/file/" + made.field("key")
	s.send(401, "GET", route, nil)
	link := s.base + s.send(302, "GET", route+"?expiry=999999", nil, "Authorization", "Bearer "+s.token).header.Get("Location")
	s.Advance(24 * time.Hour)
	s.send(200, "GET", link, nil)
	s.Advance(time.Second)
	s.send(403, "GET", link, nil)
}

func TestTheRoutesKeepToATokensLimits(t *testing.T) {
	s := newShelf(t).serve()
	project := s.Create("create_project", args{"name": "Tides"})
	outside := s.base + "/storage/file/" + s.upload("own.txt", "x").Key
	reader, narrow := s.newToken("reader", auth.Limits{ReadOnly: true}), s.newToken("narrow", auth.Limits{Projects: []crow.ID{project}})
	s.post(403, reader, "@a.txt", "x")
	s.send(302, "GET", outside, nil, "Authorization", "Bearer "+reader)
	s.post(403, narrow, "@a.txt", "x")
	s.post(403, narrow, "@a.txt", "x", "project_id", "1", "reference_type", "blog_post", "reference_id", "1")
	s.send(403, "GET", outside, nil, "Authorization", "Bearer "+narrow)
	inside := s.post(201, narrow, "@a.txt", "x", "project_id", "1").field("key")
	s.send(302, "GET", s.base+"/storage/file/"+inside, nil, "Authorization", "Bearer "+narrow)
	s.wantFiles(2)
}
