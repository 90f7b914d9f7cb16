"""Print what feedparser finds in the feed whose text is a JSON string on standard input."""

import calendar
import json
import sys

import feedparser  # type: ignore[import-untyped]

parsed = feedparser.parse(json.load(sys.stdin).encode())
if parsed.bozo:
    sys.exit(f"The feed is malformed: {parsed.bozo_exception}")
entries = [
    {
        "id": entry.id,
        "title": entry.title,
        "author": entry.author,
        "summary": entry.summary,
        "published": calendar.timegm(entry.published_parsed),
        "tags": [tag.term for tag in entry.get("tags", [])],
        "enclosures": entry.enclosures,
        "duration": entry.get("itunes_duration"),
        "content": "".join(part.value for part in entry.get("content", [])),
    }
    for entry in parsed.entries
]
json.dump(
    {"version": parsed.version, "title": parsed.feed.title, "entries": entries},
    sys.stdout,
)
