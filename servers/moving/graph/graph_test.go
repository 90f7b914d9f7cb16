package graph_test

import (
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/moving/intake/intaketest"
)

const graph = `{"type":"entity","name":"Ines","entityType":"Person","observations":["Keeps bees","Lives in Porto"]}
{"type":"entity","name":"Hive, Inc","entityType":"company","observations":[]}
{"type":"entity","name":"Torn
{"type":"relation","from":"Ines","to":"Hive, Inc","relationType":"works_at"}`

func TestObservationsAndRelationsBecomeMemories(t *testing.T) {
	c := intaketest.New(t)
	path := c.Save("memory.json", graph)
	c.Want(c.Outcome(crow.ImportRequest{Path: path, DryRun: true}), "Would import:\n  memories: 4")
	c.WantNo(c.Memories(), "Ines")
	c.Want(c.Import(path), "memories: 4", "line 3: it is not one whole JSON object")
	c.Want(c.Memories(), "Ines: Keeps bees||person|Ines|5", "Hive, Inc: company", "Ines works at Hive, Inc||relation|Ines, Hive Inc")
}

func TestSecondImportLeavesTheOwnersChanges(t *testing.T) {
	c := intaketest.New(t)
	c.Create("store_memory", crow.Args{"content": "Ines: Keeps bees"})
	path := c.Save("memory.jsonl", graph)
	c.Want(c.Import(path), "Imported:\n  memories: 3", "Already there:\n  memories: 1")
	c.Confirm("delete_memory", crow.Args{"id": 1, "permanent": true})
	c.Call("update_memory", crow.Args{"id": 2, "content": "Ines: Lives in Faro"})
	c.Want(c.Import(path), "Imported nothing", "line 1: deleted in Crow")
	c.WantNo(c.Memories(), "bees", "Porto")
}
