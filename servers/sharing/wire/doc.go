// Package wire holds the forms in which one Crow talks to another: keys, Crow
// IDs, safety numbers, invites, short codes, Nostr events and envelopes. It does
// no I/O, and takes its cryptography from libraries.
//
// A text travels in one of two ways. [Secret.Direct] makes the kind 4 event that
// Crow for Node reads. [Secret.Rumor] and [Secret.Wrap] make a gift wrap (NIP-17
// and NIP-59), which hides the sender from relays. [Secret.Open] reads both.
//
// Whatever is wrong with input from outside is a [crow.Invalid] error.
package wire
