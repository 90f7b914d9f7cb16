package pages

import (
	"cmp"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/shares"
)

func listShares(v crow.Visit, which crow.Args) (crow.Page[shares.Share], error) {
	return crow.Fetch[crow.Page[shares.Share]](v, "list_shares", which, crow.Args{"offset": v.Offset()})
}

func (s site) sharesView(v crow.Visit) error {
	all := v.Get("all") != ""
	page, err := listShares(v, crow.Args{"waiting_only": !all})
	if err != nil {
		return err
	}
	return s.renderTab(v, "Shares", "shares.html", map[string]any{"Shares": page, "All": all})
}

// acceptShareView leads to the copy that it made.
func acceptShareView(v crow.Visit) error {
	share := crow.Args{"id": v.ID("id")}
	done, err := v.Call("accept_share", share)
	if err != nil {
		return err
	}
	accepted, err := crow.Fetch[shares.Preview](v, "get_share", share)
	if err != nil {
		return err
	}
	return v.Redirect(cmp.Or(v.Link(accepted.Type, accepted.ItemID), messagesPath+"/shares"), done)
}
