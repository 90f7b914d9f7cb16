package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/e2e/harness"
)

// published is in the one post that anyone may read.
const published = "openletter"

// plantFilesAndPosts makes a file in each project, and posts, songs and setlists
// in each state that is not public, with their attachments. It returns the
// keys, slugs, tags and ids by which a URL could name them.
func plantFilesAndPosts(t *testing.T, home *harness.Home) (names []string) {
	c, secret := home.Stdio("router"), bait+" "+hushed
	upload := func(text string, args harness.Args) {
		args["file_name"], args["data_base64"] = bait+".txt", base64.StdEncoding.EncodeToString([]byte(text))
		names = append(names, harness.Match(t, c.Call("crow_upload_file", args), `Key: (\S+)`))
	}
	publish := func(id int) {
		token := harness.Match(t, c.Call("crow_publish_post", harness.Args{"id": id}), `confirm_token: "([^"]+)"`)
		c.Call("crow_publish_post", harness.Args{"id": id, "confirm_token": token})
	}
	upload(bait+" "+shared, harness.Args{"project_id": botProject})
	id := 0
	for _, tags := range []string{bait + ",podcast", "songbook"} {
		for _, visibility := range []string{"private", "peers", "public"} {
			id++
			slug := fmt.Sprint(bait, "-", id)
			c.Call("crow_create_post", harness.Args{"title": secret, "content": "[Am]" + secret + "[C]", "slug": slug, "tags": tags, "visibility": visibility})
			upload(secret, harness.Args{"reference_type": "blog_post", "reference_id": id})
			if visibility != "public" { // which stays a draft
				publish(id)
			}
			names = append(names, slug)
		}
	}
	for i, visibility := range []string{"private", "peers", "public"} {
		name := map[bool]string{true: published, false: secret}[visibility == "public"]
		c.Call("crow_create_setlist", harness.Args{"name": name, "visibility": visibility, "song_ids": []int{4, 5, 6}})
		names = append(names, fmt.Sprint(i+1))
	}
	c.Call("crow_create_post", harness.Args{"title": published, "content": published, "tags": bait, "visibility": "public"})
	publish(id + 1)
	return append(names, bait, published)
}

// filledIn returns the paths of route patterns, with each name in place of the wildcards.
func filledIn(patterns, names []string) (paths []string) {
	wildcard := regexp.MustCompile(`\{[\w.]+\}`)
	for _, pattern := range patterns {
		if pattern = strings.TrimSuffix(pattern, "{$}"); !wildcard.MatchString(pattern) {
			paths = append(paths, pattern)
			continue
		}
		for _, name := range names {
			if strings.HasSuffix(pattern, "}") || !strings.Contains(name, "/") { // only a last wildcard can take a slash
				paths = append(paths, wildcard.ReplaceAllLiteralString(pattern, name))
			}
		}
	}
	return paths
}

// walkPublic asks for every public path, and must find what is published.
func (v visitor) walkPublic(paths []string) {
	v.heard = &strings.Builder{}
	for _, path := range paths {
		v.send(http.MethodGet, path, "")
		v.send(http.MethodPut, path, bait)
	}
	harness.Contains(v.t, v.heard.String(), published)
}
