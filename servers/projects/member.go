package projects

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/crow-mcp/crow"
)

// A member is one person's place in a project. Contact zero is the owner of this Crow.
type member struct {
	ID           crow.ID   `json:"id"`
	ContactID    crow.ID   `json:"contact_id"`
	Name         string    `json:"name,omitempty"` // set by [server.namedMembers] alone
	Role         string    `json:"role"`
	Mode         string    `json:"mode,omitempty"`
	Overrides    grant     `json:"overrides"`
	Capabilities grant     `json:"capabilities"`
	GrantedBy    crow.ID   `json:"granted_by"`
	GrantedAt    crow.Time `json:"granted_at"`
	RevokedAt    crow.Time `json:"revoked_at,omitzero"`
}

func (m member) item(env *crow.Env) crow.Item {
	item := crow.Item{ID: m.ID, Time: m.GrantedAt, Facts: []string{
		person(m.ContactID, m.Name), m.Role, crow.Fact("mode", m.Mode), env.TimeFact("revoked", m.RevokedAt),
	}}
	if m.RevokedAt == 0 {
		item.Body = "can: " + cmp.Or(m.Capabilities.list(true), "nothing")
	}
	return item
}

// selectMembers returns the members that meet a condition, oldest grant first.
func selectMembers(ctx context.Context, q crow.Querier, condition string, args ...any) ([]member, error) {
	type row struct {
		member
		Given   string `json:"given"`
		Allowed string `json:"allowed"`
	}
	rows, err := crow.All[row](ctx, q, `SELECT id, contact_id, role, mode, overrides AS given, allowed, granted_by, granted_at, revoked_at
		FROM project_members WHERE `+condition+" ORDER BY id", args...)
	return crow.Map(rows, func(r row) member {
		err = cmp.Or(err, json.Unmarshal([]byte(r.Given), &r.Overrides), json.Unmarshal([]byte(r.Allowed), &r.Capabilities))
		return r.member
	}), err
}

// namedMembers returns a project's members, with their names.
func (s server) namedMembers(ctx context.Context, q crow.Querier, project crow.ID, revokedToo bool) ([]member, error) {
	all, err := selectMembers(ctx, q, "project_id = ? AND (? OR revoked_at IS NULL)", project, revokedToo)
	if err != nil {
		return nil, err
	}
	names, err := s.peopleOf(ctx, q, crow.Map(all, func(m member) crow.ID { return m.ContactID })...)
	for i, m := range all {
		all[i].Name = names[m.ContactID]
	}
	return all, err
}

// activeMember returns a contact's membership, or the zero member.
func activeMember(ctx context.Context, q crow.Querier, project, contact crow.ID) (member, error) {
	found, err := selectMembers(ctx, q, "contact_id = ? AND project_id = ? AND revoked_at IS NULL", int64(contact), project)
	if err != nil || len(found) == 0 {
		return member{}, err
	}
	return found[0], nil
}

type listMembersInput struct {
	inProject
	IncludeRevoked bool `json:"include_revoked,omitempty"`
	crow.Paging
}

func (s server) listMembers(ctx context.Context, in listMembersInput) (crow.Result, error) {
	if _, err := s.open(ctx, s.DB, in.ProjectID, membership); err != nil {
		return crow.Result{}, err
	}
	s.auditLater(ctx, "member.read", "", in.ProjectID)
	all, err := s.namedMembers(ctx, s.DB, in.ProjectID, in.IncludeRevoked)
	heading := fmt.Sprintf("%s of project #%d.", crow.Count(len(all), "member", "members"), in.ProjectID)
	return crow.PageOf(all, in.Offset).Result(heading, func(m member) crow.Item { return m.item(s.Env) }), err
}

// A seat names a person in a project. Without a contact, it is the local user.
type seat struct {
	inProject
	ContactID crow.ID `json:"contact_id,omitempty"`
}

// occupant says who sits in a seat.
func (s server) occupant(ctx context.Context, in seat) (string, error) {
	names, err := s.peopleOf(ctx, s.DB, in.ContactID)
	return person(in.ContactID, names[in.ContactID]), err
}

type capabilitiesData struct {
	seat
	// Role is empty for someone who is not a member.
	Role         string `json:"role"`
	Capabilities grant  `json:"capabilities"`
}

func (s server) capabilities(ctx context.Context, in seat) (crow.Result, error) {
	caller := crow.CallerOf(ctx)
	_, err := s.open(ctx, s.DB, in.ProjectID, membership)
	aboutSelf := in.ContactID == caller.Contact && caller.Reaches(in.ProjectID)
	if err != nil && (crow.KindOf(err) != crow.Denied || !aboutSelf) {
		return crow.Result{}, err
	}
	who, err := s.occupant(ctx, in)
	if err != nil {
		return crow.Result{}, err
	}
	m, err := activeMember(ctx, s.DB, in.ProjectID, in.ContactID)
	data := capabilitiesData{in, m.Role, resolve(m.Role, m.Overrides)}
	if m.ID == 0 {
		return crow.Textf("In project #%d, %s is not a member and can do nothing.", in.ProjectID, who).WithData(data), err
	}
	return crow.Textf("In project #%d, %s is %s.\nyes: %s\nno: %s", in.ProjectID, who, m.Role,
		cmp.Or(m.Capabilities.list(true), "none"), cmp.Or(m.Capabilities.list(false), "none")).WithData(data), err
}
