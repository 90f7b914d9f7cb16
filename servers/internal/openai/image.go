package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
)

// An ImageRequest describes a picture.
type ImageRequest struct {
	Prompt string
	// Avoid, if set, says what it must not show.
	Avoid string
	// Width and Height are in pixels. OpenAI's own models have a few fixed
	// sizes, and give the one that is nearest in shape.
	Width, Height int
}

// An Image is a PNG, JPEG or WebP file.
type Image struct {
	Content []byte
	// Extension is "png", "jpeg" or "webp".
	Extension string
}

// Image has the service draw one picture.
func (s *Service) Image(ctx context.Context, r ImageRequest) (Image, error) {
	encoded, err := s.Post(ctx, "/images/generations", s.imageBody(r))
	if err != nil {
		return Image{}, err
	}
	var answer struct {
		Data []struct {
			Content []byte `json:"b64_json"`
			URL     string `json:"url"`
		}
	}
	if json.Unmarshal(encoded, &answer) != nil || len(answer.Data) == 0 {
		return Image{}, s.faultf("answered with no image")
	}
	content := answer.Data[0].Content
	if address := answer.Data[0].URL; len(content) == 0 && address != "" {
		if content, err = s.download(ctx, address); err != nil {
			return Image{}, err
		}
	}
	extension := strings.TrimPrefix(http.DetectContentType(content), "image/")
	if !slices.Contains([]string{"png", "jpeg", "webp"}, extension) {
		return Image{}, s.faultf("answered with something that is no PNG, JPEG or WebP image")
	}
	return Image{content, extension}, nil
}

type size struct{ width, height int }

// imageBody allows for OpenAI, which refuses other sizes than its own, any
// negative_prompt, and response_format for the GPT models.
func (s *Service) imageBody(r ImageRequest) map[string]any {
	body := map[string]any{"model": s.Model, "prompt": r.Prompt, "n": 1, "response_format": "b64_json"}
	var fixed []size
	switch {
	case strings.Contains(s.Model, "gpt-image"):
		fixed = []size{{1024, 1024}, {1536, 1024}, {1024, 1536}}
		delete(body, "response_format")
	case strings.Contains(s.Model, "dall-e-3"):
		fixed = []size{{1024, 1024}, {1792, 1024}, {1024, 1792}}
	case strings.Contains(s.Model, "dall-e-2"):
		fixed = []size{{1024, 1024}}
	}
	chosen := size{r.Width, r.Height}
	if fixed != nil {
		misfit := func(s size) float64 { return math.Abs(math.Log(float64(s.width*r.Height) / float64(s.height*r.Width))) }
		chosen = slices.MinFunc(fixed, func(a, b size) int { return cmp.Compare(misfit(a), misfit(b)) })
	}
	body["size"] = fmt.Sprintf("%dx%d", chosen.width, chosen.height)
	switch {
	case r.Avoid == "":
	case fixed != nil:
		body["prompt"] = r.Prompt + "\nDo not show: " + r.Avoid
	default:
		body["negative_prompt"] = r.Avoid
	}
	return body
}

// download fetches a link in an answer. The owner has vouched only for the
// service's own origin: any other is a URL from outside, and gets no key.
func (s *Service) download(ctx context.Context, address string) ([]byte, error) {
	link, err := s.base.Parse(address)
	if err != nil {
		return nil, s.faultf("answered with a link that is no URL")
	}
	if link.Scheme == s.base.Scheme && link.Host == s.base.Host {
		return s.send(ctx, http.MethodGet, link, nil)
	}
	response, err := s.web.Get(ctx, crow.WebRequest{URL: link.String(), MaxBytes: maxAnswer})
	if err == nil && response.Status != http.StatusOK {
		err = s.faultf("gave a link to the image that answers %d", response.Status)
	}
	return response.Body, err
}
