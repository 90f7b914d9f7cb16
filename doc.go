// Package crow is all that the author of a Crow server needs.
//
// A server is a value. A [Factory] returns a [Server] that lists its tools,
// tables, pages and jobs, and Crow does the rest: each tool becomes a direct
// MCP tool, a router action, a `crow call` command and a form in the Nest.
//
//	func New(env *crow.Env) crow.Server {
//		today := func(context.Context, struct{}) (crow.Result, error) {
//			return crow.Textf("It is %s.", env.Now().Weekday()), nil
//		}
//		return crow.Server{
//			Name: "calendar", Summary: "Know the day.",
//			Tools: []crow.Tool{crow.NewTool("crow_today", "Name the day of the week.", crow.Reads, today)},
//		}
//	}
//
// Package crowcmd builds a binary from a list of servers, and package crowtest
// runs them in a test. docs/writing-a-server.md walks through a whole one.
//
// # Where to look
//
// Most servers need only the first four of these:
//
//   - Tools: [NewTool] and [NewGatedTool], answered with a [Result] or [Errorf].
//   - Tables: [DB], read with [All], [One] and [ReadPage], narrowed by a [Filter].
//   - Search: declare a [Collection], and ask the [Searcher].
//   - Pages: a [Panel] of views, each of which gets a [Visit].
//   - History, the trash and undo: [Undoable] and the [Journal].
//   - Export, sharing and sync: [Portable]. Other programs' files: [Importer].
//   - Who is asking, and with what limits: [Caller].
//   - Fetching a URL: [Web]. Other MCP servers and databases: [Outside].
//   - Beyond tools: [Prompt], [Resource], [Route] and [Job].
package crow
