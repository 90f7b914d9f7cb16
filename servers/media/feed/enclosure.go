package feed

import (
	"cmp"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"
)

// enclosure returns the entry's first sound, or else its first film.
func (e entry) enclosure(base *url.URL) (best Enclosure) {
	offer := func(link, mediaType, length string) {
		found := Enclosure{URL: absolute(base, link), Duration: duration(length)}
		found.Type = playable(mediaType, found.URL)
		better := best.URL == "" || strings.HasPrefix(found.Type, "audio/") && !strings.HasPrefix(best.Type, "audio/")
		if found.URL != "" && found.Type != "" && better {
			best = found
		}
	}
	var length string
	if e.ITunesExt != nil {
		length = e.ITunesExt.Duration
	}
	for i, file := range e.Enclosures {
		if e.json != nil {
			length = strconv.FormatInt((*e.json.Attachments)[i].DurationInSeconds, 10)
		}
		offer(file.URL, file.Type, length)
	}
	for _, file := range e.media("content") {
		offer(file.Attrs["url"], file.Attrs["type"], cmp.Or(file.Attrs["duration"], length))
	}
	return best
}

// playable returns the media type of a sound or film, and "" for anything else.
func playable(mediaType, address string) string {
	mediaType, _, _ = strings.Cut(strings.ToLower(strings.TrimSpace(mediaType)), ";")
	if strings.HasPrefix(mediaType, "audio/") || strings.HasPrefix(mediaType, "video/") {
		return clipped(mediaType, maxName)
	}
	address, _, _ = strings.Cut(address, "?")
	switch strings.ToLower(path.Ext(address)) {
	case ".mp3":
		return "audio/mpeg"
	case ".m4a":
		return "audio/mp4"
	case ".ogg", ".oga", ".opus":
		return "audio/ogg"
	case ".mp4", ".m4v":
		return "video/mp4"
	}
	return ""
}

// duration reads seconds, M:SS or H:MM:SS. Anything else is zero.
func duration(text string) time.Duration {
	const longest = 1000 * 60 * 60
	var seconds float64
	for part := range strings.SplitSeq(text, ":") {
		n, err := strconv.ParseFloat(strings.TrimSpace(part), 64)
		seconds = 60*seconds + n
		if sane := err == nil && n >= 0 && seconds < longest; !sane {
			return 0
		}
	}
	return time.Duration(seconds) * time.Second
}
