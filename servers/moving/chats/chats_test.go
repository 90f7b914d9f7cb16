package chats_test

import (
	"archive/zip"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/moving/intake/intaketest"
)

func chatGPT(id, current string) string {
	node := func(name, parent, role string, at int, parts string) string {
		return fmt.Sprintf(`%q:{"parent":%q,"message":{"author":{"role":%q},"create_time":%d.5,"content":{"parts":[%s]}}}`, name, parent, role, 1709285400+at, parts)
	}
	return fmt.Sprintf(`{"title":"Bread","id":%q,"create_time":1709285400.1,"current_node":%q,"mapping":{"root":{"parent":null,"message":null},%s}}`,
		id, current, strings.Join([]string{
			node("s", "root", "system", 0, `"Be brief."`),
			node("q", "s", "user", 1, `{"content_type":"image_asset_pointer"},"Why so flat?"`),
			node("old", "q", "assistant", 2, `"A discarded answer."`),
			node("a", "q", "assistant", 3, `"Ask \ue200entity\ue202[\"people\",\"Ines\",0]\ue201.\ue200cite\ue202turn0search1\ue201"`),
			node("more", "a", "user", 4, `"Thanks \ud83d"`),
		}, ","))
}

func TestChatGPTExportAndANewerOne(t *testing.T) {
	c := intaketest.New(t)
	older := c.Save("conversations.json", "["+chatGPT("one", "a")+","+chatGPT("two", "a")+"]")
	c.Want(c.Import(older), "conversations: 2")
	read := c.Call("get_conversation", crow.Args{"id": 1})
	c.Want(read, "2024-03-01", "User: [Image]", "Why so flat?", "ChatGPT: Ask Ines.")
	c.WantNo(read, "discarded", "brief", "turn0", "Thanks")
	c.Confirm("delete_conversation", crow.Args{"id": 2})

	var archive strings.Builder
	w := zip.NewWriter(&archive)
	c.Check(w.AddFS(fstest.MapFS{
		"conversations-000.json": {Data: []byte("[" + chatGPT("one", "more") + "," + chatGPT("two", "more") + "]")},
		"conversations-001.json": {Data: []byte("[" + chatGPT("three", "") + `,{"mapping":{}}]`)},
		"upload.md":              {Data: []byte("No note.")},
	}))
	c.Check(w.Close())
	c.Want(c.Import(c.Save("export.zip", archive.String())), "Imported:\n  conversations: 1", "Updated 1 item", "deleted in Crow", "nothing was said")
	c.WantNo(c.Import(older), "Updated", "Imported:")
	c.Want(c.Call("get_conversation", crow.Args{"id": 1}), "User: Thanks")
	c.Want(c.Call("find_conversations", nil), "2 conversations")
	c.Want(c.Outcome(crow.ImportRequest{Path: c.Save("conversations.json", "["+chatGPT("four", "a")[:90])}), "breaks off at conversation 1")
}

func TestClaudeChatsStandBesideFacts(t *testing.T) {
	c := intaketest.New(t)
	c.Create("store_memory", crow.Args{"content": "The levain is called Otto."})
	var all []string
	for i := range 8 {
		all = append(all, fmt.Sprintf(`{"uuid":"c%d","name":"Baking","created_at":"2024-03-01T09:30:00.123456Z","chat_messages":[
			{"uuid":"q","sender":"human","text":%q,"attachments":[{"file_name":"log.txt","extracted_content":"Rose twice."}]},
			{"uuid":"x","parent_message_uuid":"q","sender":"assistant","text":"Discarded."},
			{"uuid":"a","parent_message_uuid":"q","sender":"assistant","text":"Hmm. Feed the levain.",
			 "content":[{"type":"thinking","thinking":"Hmm."},{"type":"text","text":"Feed the levain."}]}]}`, i, strings.Repeat("Flour and water. ", 600)))
	}
	c.Import(c.Save("conversations.json", "["+strings.Join(all, ",")+"]"))
	recalled := c.Call("deep_recall", crow.Args{"topic": "levain"})
	c.Want(recalled, "Feed the levain.")
	if fact := strings.Index(recalled, "The levain is called Otto."); fact < 0 || fact > strings.Index(recalled, "[conversation") {
		t.Errorf("the fact is not first:\n%s", recalled)
	}
	if found := crowtest.IDs(c.Call("find_conversations", crow.Args{"query": "levain"})); len(found) != 8 {
		t.Errorf("found %v", found)
	}
	c.Want(c.Call("get_conversation", crow.Args{"id": 1}), "offset=8000")
	rest := c.Call("get_conversation", crow.Args{"id": 1, "offset": 8000})
	c.Want(rest, "[Attached: log.txt]", "Rose twice.", "Claude: Feed the levain.")
	c.WantNo(rest, "Hmm", "Discarded", "offset=")
}

func TestConversationsTravelInAnExport(t *testing.T) {
	from, to := intaketest.New(t), intaketest.New(t)
	source := from.Save("conversations.json", "["+chatGPT("one", "a")+","+chatGPT("two", "more")+"]")
	from.Import(source)
	from.Confirm("delete_conversation", crow.Args{"id": 1})
	var archive strings.Builder
	_, err := from.Env.Mover.Export(from.Context(), &archive)
	from.Check(err)
	to.Want(to.Import(to.Save("export.zip", archive.String())), "conversations: 1", "trash entries: 1")
	to.Want(to.Call("get_conversation", crow.Args{"id": 2}), "2024-03-01", "User: Thanks")
	to.Want(to.Import(source), "deleted in Crow")
	to.Want(to.Call("find_conversations", crow.Args{"query": "flat"}), "1 conversation.")
}
