package projects

import (
	"context"

	"github.com/crow-mcp/crow"
)

type addMemberInput struct {
	seat
	Role         string `json:"role" enum:"owner,editor,viewer,guest"`
	Capabilities string `json:"capabilities,omitempty" max:"2000"`
	Mode         string `json:"mode,omitempty" enum:"clone,subscription"`
}

func (s server) addMember(ctx context.Context, in addMemberInput) (crow.Result, error) {
	overrides, err := parseOverrides(in.Capabilities)
	if err != nil {
		return crow.Result{}, err
	}
	who, err := s.occupant(ctx, in.seat)
	if err != nil {
		return crow.Result{}, err
	}
	m := member{ContactID: in.ContactID, Role: in.Role, Mode: in.Mode, Overrides: overrides}
	err = s.changeMembers(ctx, in.seat, func(tx crow.Tx, old member) (err error) {
		if err = s.mustKnow(ctx, tx, in.ContactID); err == nil {
			m.ID, err = s.seatMember(ctx, tx, in.ProjectID, old, m)
		}
		return err
	})
	return crow.Done(m.ID, "In project #%d, %s is now %s (id: %d).", in.ProjectID, who, m.Role, m.ID), err
}

// seatMember is [server.saveMember] with an entry in the audit log.
func (s server) seatMember(ctx context.Context, tx crow.Tx, project crow.ID, old, m member) (crow.ID, error) {
	action := "member.add"
	if old.ID != 0 {
		action = "member.update"
	}
	id, err := s.saveMember(ctx, tx, project, m)
	if err != nil {
		return 0, err
	}
	detail := m.Role + crow.FactIf(len(m.Overrides) > 0, " "+m.Overrides.json())
	return id, s.audit(ctx, tx, action, target(contactKind, m.ContactID), detail, project)
}

// saveMember adds a membership, or replaces the terms of the active one.
func (s server) saveMember(ctx context.Context, tx crow.Tx, project crow.ID, m member) (crow.ID, error) {
	return crow.One[crow.ID](ctx, tx, `
		INSERT INTO project_members (uuid, project_id, contact_id, role, overrides, allowed, mode, granted_by, granted_at, updated_at)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?9)
		ON CONFLICT DO UPDATE SET role = ?4, overrides = ?5, allowed = ?6, mode = ?7, updated_at = max(?9, updated_at + 1)
		RETURNING id`,
		crow.NewUUID(), project, int64(m.ContactID), m.Role, m.Overrides.json(), resolve(m.Role, m.Overrides).json(), m.Mode,
		int64(crow.CallerOf(ctx).Contact), s.Stamp())
}

type removeMemberInput struct {
	inProject
	ContactID crow.ID `json:"contact_id"`
}

func (s server) removeMember(ctx context.Context, in removeMemberInput) (crow.Result, error) {
	who, err := s.occupant(ctx, seat(in))
	if err != nil {
		return crow.Result{}, err
	}
	var id crow.ID
	err = s.changeMembers(ctx, seat(in), func(tx crow.Tx, old member) error {
		if id = old.ID; id == 0 {
			return crow.Errorf(crow.NotFound, "contact_id: %s is not a member of project #%d", who, in.ProjectID)
		}
		return s.revokeMember(ctx, tx, in.ProjectID, in.ContactID)
	})
	return crow.Done(id, "In project #%d, %s is no longer a member.", in.ProjectID, who), err
}

func (s server) revokeMember(ctx context.Context, tx crow.Tx, project, contact crow.ID) error {
	_, err := tx.Exec(ctx, `UPDATE project_members SET revoked_at = ?1, updated_at = max(?1, updated_at + 1)
		WHERE project_id = ?2 AND contact_id = ?3 AND revoked_at IS NULL`, s.Stamp(), project, contact)
	if err != nil {
		return err
	}
	return s.audit(ctx, tx, "member.revoke", target(contactKind, contact), "", project)
}

// changeMembers runs a change to one seat, and refuses it if the local user
// could not manage the project afterwards: nobody else is sure to be there to undo that.
func (s server) changeMembers(ctx context.Context, in seat, change func(tx crow.Tx, old member) error) error {
	return s.DB.Write(ctx, func(tx crow.Tx) error {
		if err := s.mayWrite(ctx, tx, in.ProjectID, manageMembers); err != nil {
			return err
		}
		old, err := activeMember(ctx, tx, in.ProjectID, in.ContactID)
		if err != nil {
			return err
		}
		if err := change(tx, old); err != nil {
			return err
		}
		local, err := activeMember(ctx, tx, in.ProjectID, 0)
		if err == nil && !local.Capabilities[manageMembers] {
			return crow.Errorf(crow.Conflict, `the local user would be locked out of project #%d; with a lesser role, keep capabilities={"%s": true}`,
				in.ProjectID, manageMembers)
		}
		return err
	})
}
