package courier

import (
	"context"
	"time"

	"github.com/crow-mcp/crow"
)

// MaxBody is the most bytes in the body of a wrapped letter.
const MaxBody = 64 << 20

// A Self is one of the two senders and recipients that a Crow is.
type Self string

// The selves.
const (
	Person  Self = "person"  // the key of identity.json
	Machine Self = "machine" // a random key of this home, and of no copy of it
)

// A Letter is one thing sent to one peer.
type Letter struct {
	// ID is 64 hex digits, the same at both ends. [Courier.Post] makes it.
	ID   string
	Self Self
	// Peer is a Nostr public key in 64 hex digits: the recipient or, on
	// arrival, whoever signed.
	Peer string
	// Kind is "" for a plain message, the type or subtype of an envelope, or
	// any other name for what only a wrapped letter can carry.
	Kind string
	// Body is the message, an envelope's body as [wire.ParseEnvelope] gives it,
	// or else any bytes.
	Body []byte
	// Sent is when the sender says it was posted, and never in the future.
	// [Courier.Post] sets it.
	Sent crow.Time
	// Wrapped sends the letter gift-wrapped, which Crow for Node cannot read.
	Wrapped bool
	// Relays, if any, are where the peer listens. They are remembered for later
	// letters and acknowledgements, and listened to. They are empty on arrival.
	Relays []string
	// Life, if set, makes a wrapped letter worthless after that time: it is not
	// acknowledged, not repeated once a relay has it, and dropped if it comes late.
	Life time.Duration
}

// A State says how far a letter has come.
type State string

// The states. In the last two, nothing more is sent.
const (
	Queued    State = "queued"    // not tried yet
	Failed    State = "failed"    // no relay has taken it so far
	Relayed   State = "relayed"   // a relay took it
	Delivered State = "delivered" // the peer acknowledged it
	Abandoned State = "abandoned" // the peer refused it, or its time ran out
)

// A Status is a [State], with the cause of [Failed] and [Abandoned]. The cause
// may quote a relay or the peer.
type Status struct {
	State  State  `json:"state"`
	Reason string `json:"reason,omitempty"`
}

// A Handler takes the letters of one kind to one self. Letters may come in any
// order. Those of a kind that has no handler are ignored.
type Handler struct {
	Self Self
	Kind string
	// Admit reports whether the peer is known and welcome. Only then are its
	// pieces stored, and its letters received and acknowledged. Nil admits nobody.
	Admit func(ctx context.Context, q crow.Querier, peer string) (bool, error)
	// Strangers has Receive also take short letters from peers that are not
	// admitted. Such a letter is acknowledged if Admit agrees after Receive.
	Strangers bool
	// Receive runs once for each letter, in the transaction that marks it seen,
	// and may Post. An error undoes its writes. One that is [crow.Invalid] or
	// [crow.Denied] refuses the letter for good, and an admitted sender is told
	// the message. After any other, the letter is received again when it is repeated.
	// [crow.Unavailable] to a stranger is not logged, and the letter may be held until they are admitted.
	Receive func(ctx context.Context, tx crow.Tx, l Letter) error
	// After, if set, runs once Receive has committed, in a goroutine of its
	// own. It may take long and may Send. It is lost if the process ends first.
	After func(ctx context.Context, l Letter)
	// Changed, if set, hears each new status of a letter of this kind that this
	// Crow posted, in the transaction that records it.
	Changed func(ctx context.Context, tx crow.Tx, id string, status Status) error
}
