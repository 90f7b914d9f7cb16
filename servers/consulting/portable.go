package consulting

import (
	"cmp"
	"math"
	"path"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/arrival"
)

// prospectusFolder starts at the data folder.
const prospectusFolder = "consulting/prospectuses"

// portable lets prospects travel with their prospectuses. A record needs only its tea_id and name.
func portable(env *crow.Env) crow.Portable {
	return crow.Portable{
		Table: prospectsTable, Key: []string{"tea_id"}, Folders: []crow.Folder{{Path: prospectusFolder}},
		Relink: func(r crow.Record, to crow.Moves) {
			if file := r.Text("prospectus_file"); file != "" {
				r["prospectus_file"] = path.Base(to.File(prospectusFolder + "/" + file))
			}
		},
		Arrive: func(r crow.Record) error {
			if r["total_students"] != nil {
				if err := arrival.Between(r, "total_students", 0, math.MaxInt32, 0); err != nil {
					return err
				}
			}
			return cmp.Or(
				arrival.Stamp(r, "created_at", env.Stamp()),
				r.Within(map[string]int{"tea_id": 16, "name": 1000, "prospectus_file": 255}), arrival.Required(r, "tea_id", "name"),
				arrival.OneOf(r, "stage", "prospect,unqualified,contacted,proposal_sent,engaged,dormant,declined"),
				arrival.Between(r, "has_capstone_analysis", 0, 1, 0),
			)
		},
	}
}
