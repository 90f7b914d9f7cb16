// Package merge decides what an item is when several machines change it apart.
// It knows nothing of databases, letters or what the item holds.
//
// An [Item] is the versions that stand, and the ids of those that were
// replaced. Both only grow when items are joined, so machines that have heard
// the same changes agree, in whatever order and however often they heard them.
// An id is random and not a count, so a restored backup cannot issue one twice.
package merge

import (
	"cmp"
	"slices"
	"strings"
)

// The sums of versions that hold nothing.
const (
	Deleted = "deleted"
	Erased  = "erased"
)

// A Version is what one edit made of an item.
type Version struct {
	ID string `json:"id"`
	// Sum names the value, and is the same for equal ones.
	Sum string `json:"sum"`
	// Tier puts an edit in front of the rivals that it left standing.
	Tier int `json:"tier,omitempty"`
	// Stamp is the editor's clock. It picks which rival is shown, never what is kept.
	Stamp int64 `json:"stamp"`
	// Heir names the item that a deleted one was merged into, if any.
	Heir string `json:"heir,omitempty"`
}

// Gone reports whether the version removes the item.
func (v Version) Gone() bool { return v.Sum == Deleted || v.Sum == Erased }

func (v Version) agrees(other Version) bool { return v.Sum == other.Sum || v.Gone() && other.Gone() }

func (v Version) weight() int {
	switch v.Sum {
	case Deleted:
		return 0
	case Erased:
		return 1
	}
	return 2
}

// An Item is all that a machine knows of one thing. The zero Item is one that
// never existed. No method alters its receiver.
type Item struct {
	// Live has the version that is shown first.
	Live []Version `json:"live"`
	Past []string  `json:"past,omitempty"`
}

// Shown returns the version that the owner sees.
func (it Item) Shown() Version {
	if len(it.Live) == 0 {
		return Version{Sum: Deleted}
	}
	return it.Live[0]
}

// Rivals returns one version for each value that competes with the one shown.
func (it Item) Rivals() (rivals []Version) {
	for _, v := range it.Live {
		if !v.agrees(it.Shown()) && !slices.ContainsFunc(rivals, v.agrees) {
			rivals = append(rivals, v)
		}
	}
	return rivals
}

// Equal reports whether two items have heard the same changes.
func (it Item) Equal(other Item) bool {
	return slices.Equal(it.Live, other.Live) && slices.Equal(it.Past, other.Past)
}

// Edit shows v in place of what was shown. It also replaces the rivals with the
// settled sums, and those that agree with v. An erasure replaces them all.
func (it Item) Edit(v Version, settled ...string) Item {
	past := slices.Clone(it.Past)
	if v.Sum != Erased { // which so never hides a text that it has not seen
		v.Tier = it.Shown().Tier
	}
	for _, old := range it.Live {
		isSettled := slices.ContainsFunc(settled, func(sum string) bool { return old.agrees(Version{Sum: sum}) })
		if v.Sum == Erased || isSettled || old.agrees(it.Shown()) || old.agrees(v) {
			past = append(past, old.ID)
		} else {
			v.Tier = it.Shown().Tier + 1
		}
	}
	return it.Join(Item{Live: []Version{v}, Past: past})
}

// Join returns the item that has heard the changes of both.
func (it Item) Join(other Item) Item {
	past := slices.Concat(it.Past, other.Past)
	slices.Sort(past)
	past = slices.Compact(past)
	live := slices.DeleteFunc(slices.Concat(it.Live, other.Live), func(v Version) bool {
		_, replaced := slices.BinarySearch(past, v.ID)
		return replaced
	})
	slices.SortFunc(live, func(a, b Version) int {
		return cmp.Or(cmp.Compare(b.Tier, a.Tier), cmp.Compare(b.weight(), a.weight()), cmp.Compare(b.Stamp, a.Stamp), strings.Compare(a.ID, b.ID))
	})
	return Item{Live: slices.Compact(live), Past: past}
}
