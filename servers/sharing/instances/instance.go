package instances

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/crow-mcp/crow"
)

type state string

const (
	own     state = "own"
	joining state = "joining" // its code was entered here, and it has not answered
	paired  state = "paired"
	revoked state = "revoked"
)

// Who paused an instance or narrowed its profile. Only the owner undoes what the owner did.
const (
	byOwner = "owner"
	byTool  = "tool"
)

// idLength is how many digits of a machine's key are its id.
const idLength = 16

// An Instance is this machine, or one that it is or was paired with.
type Instance struct {
	Row crow.ID `json:"id"`
	// ID is the start of Key, so that no machine can choose another's.
	ID          string    `json:"instance_id"`
	Key         string    `json:"key"`
	State       state     `json:"state"`
	Name        string    `json:"name"`
	Hostname    string    `json:"hostname"`
	Directory   string    `json:"directory"`
	TailscaleIP string    `json:"tailscale_ip"`
	GatewayURL  string    `json:"gateway_url"`
	Topics      string    `json:"topics"`
	Profile     string    `json:"sync_profile"`
	Home        bool      `json:"is_home"`
	PausedBy    string    `json:"paused_by"`
	NarrowedBy  string    `json:"narrowed_by"`
	Offline     bool      `json:"offline"`
	LastError   string    `json:"last_error"`
	SeenAt      crow.Time `json:"seen_at"`
	Pairing     string    `json:"pairing"`
	// Allowed is what the owner set for it, Told what it was last sent, and Heard
	// what it allows this machine.
	Allowed storedTerms `json:"allowed"`
	Told    storedTerms `json:"told"`
	Heard   storedTerms `json:"heard"`
	// ToldIn is the letter that carries Told.
	ToldIn string `json:"told_in"`
}

// Terms are what one machine allows another. The zero value allows nothing.
type Terms struct {
	// Only and ReadOnly are as in [crow.Caller], but no Only means no action.
	Only     []string `json:"only,omitempty"`
	ReadOnly bool     `json:"read_only,omitempty"`
	Sync     bool     `json:"sync,omitempty"`
	Paused   bool     `json:"paused,omitempty"`
	// Version counts up in the terms that are sent, which may come in any order.
	Version int `json:"version,omitempty"`
}

// storedTerms are [Terms] as JSON.
type storedTerms string

func (t Terms) stored() storedTerms {
	text, _ := json.Marshal(t) // strings and numbers always encode
	return storedTerms(text)
}

// Terms reads the terms. What cannot be read allows nothing.
func (s storedTerms) Terms() (t Terms) {
	if json.Unmarshal([]byte(s), &t) != nil {
		return Terms{}
	}
	return t
}

// MarshalJSON implements [json.Marshaler].
func (s storedTerms) MarshalJSON() ([]byte, error) { return json.Marshal(s.Terms()) }

// Exposes words the actions that the terms allow.
func (t Terms) Exposes() string {
	if len(t.Only) == 0 {
		return "nothing"
	}
	return strings.Join(t.Only, ", ") + crow.FactIf(t.ReadOnly, " (read-only)")
}

// Status is "active", "offline", "paused" or "revoked".
func (in Instance) Status() string {
	switch {
	case in.State == revoked:
		return "revoked"
	case in.PausedBy != "" || in.Heard.Terms().Paused:
		return "paused"
	case in.Offline || in.State == joining:
		return "offline"
	}
	return "active"
}

// Sync says whether memories are kept in step with the instance, or why not.
func (in Instance) Sync() string {
	switch {
	case !in.Allowed.Terms().Sync:
		return "off" + crow.FactIf(in.Heard.Terms().Sync, " (on over there)")
	case in.Status() == "paused":
		return "paused"
	case !in.Told.Terms().Sync:
		return "held back by a sync profile"
	case !in.Heard.Terms().Sync:
		return "waits to be turned on over there"
	}
	return "on"
}

// wantsMemory reports whether the instance's profile includes memories and crow.md.
func (in Instance) wantsMemory() bool {
	if in.Profile != "custom" {
		return in.Profile != "blog-only"
	}
	topics := strings.FieldsFunc(strings.ToLower(in.Topics), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.Contains(topics, "memory") || slices.Contains(topics, "memories")
}

// Facts are the details of a list's entry. Some are empty.
func (in Instance) Facts() []string {
	facts := []string{
		in.Name, "instance_id: " + in.ID, in.Status(), crow.FactIf(in.State == own, "this instance"), crow.FactIf(in.Home, "home"),
		crow.FactIf(in.State == joining, "has not answered the code"), crow.Fact("host", in.Hostname), crow.Fact("gateway", in.GatewayURL),
		crow.Fact("directory", in.Directory), crow.Fact("tailscale", in.TailscaleIP), "profile: " + cmp.Or(in.Profile, "full"), crow.Fact("topics", in.Topics),
	}
	if in.State == paired {
		facts = append(facts, "sync: "+in.Sync())
	}
	return facts
}

// Notes say what each side exposes, and what last went wrong. Some are empty.
func (in Instance) Notes() []string {
	return []string{
		crow.FactIf(in.State == paired, "It exposes: "+in.Heard.Terms().Exposes()),
		crow.FactIf(in.State == paired, "Exposed to it: "+in.Allowed.Terms().Exposes()),
		crow.Fact("Last error", in.LastError),
	}
}
