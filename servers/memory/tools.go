package memory

import "github.com/crow-mcp/crow"

// Every conversation pays for the summaries, so they are a few words each.
// Help is free until asked for, and discovery searches it, so it uses the
// words that people use.

const periodHelp = `since and until take a date or words such as "yesterday" and "last week".`

func (s server) memoryTools() []crow.Tool {
	return append(crow.InProjects(
		crow.NewTool("crow_store_memory", "Remember a fact.", crow.Adds, s.store).AsCommon().
			WithHelp("Save, note down, hold on to or keep in mind something that the user tells you, so that you do not forget: a personal detail, "+
				"what they like or prefer, where they live or work, family, a decision, goal or lesson.\n"+
				"Write one fact that makes sense on its own; context says why or where it came up. Usual categories: general, project, "+
				"preference, person, process, decision, learning, goal. Importance 8 or more puts it in crow.md. When a fact has changed, "+
				"supersedes takes the id of the outdated memory. An exact repeat returns the existing id."),
		crow.NewTool("crow_search_memories", "Find memories by words or a question.", crow.Reads, s.search).AsCommon().
			WithHelp("Look up what the user said, mentioned, told you or saved earlier: do you remember, what did I say about, what do you know "+
				"about me? Recalls a name, date, place, person, favourite or past decision.\n"+
				"Best match first. semantic=false matches keywords only. "+periodHelp),
		crow.NewTool("crow_recall_by_context", "Recall what bears on the current task.", crow.Reads, s.recall).AsCommon().
			WithHelp("Describe the conversation, situation or what you are working on, and load the relevant background from memory, to catch up "+
				"or pick up where you left off.\n"+
				"Memories whose source is maker-lab need include_maker_lab. "+periodHelp),
		crow.NewTool("crow_deep_recall", "Search memories, research, files, posts and news.", crow.Reads, s.deepRecall).
			WithHelp("Find anything and everything that I have on a topic, anywhere, across all my data at once, when you do not know where it was "+
				"saved.\n"+
				"Each hit is labelled with its kind and id. It searches every store, files included, and names them; include_sources picks "+
				"some. "+periodHelp),
		crow.NewTool("crow_get_memory", "Read one memory whole.", crow.Reads, s.get).
			WithHelp("Open, read or show the full text and details of a single memory by its id or number, as JSON."),
		crow.NewTool("crow_list_memories", "Browse memories.", crow.Reads, s.list).
			WithHelp("Show all that you remember: every saved fact, preference, decision or goal, or those with a category or tag; the latest, "+
				"most important or last used first.\n"+
				"A tag matches whole, in any case; with several tags, a memory needs all of them. "+periodHelp),
		crow.NewTool("crow_update_memory", "Correct a memory.", crow.Changes, s.update).AsCommon().
			WithHelp("Edit, fix, change or retag a saved fact about me that is wrong or out of date, or make it more or less important.\n"+
				`Only the given fields change. tags replaces all tags; "" clears tags or context. The old text stays in history. supersedes `+
				"takes the id of another, outdated memory, which this one replaces."),
		crow.NewGatedTool("crow_delete_memory", "Forget a memory.", crow.Changes, s.previewDelete, s.delete).
			WithHelp("Stop remembering something: remove, erase or wipe a saved fact or personal detail that you should no longer know.\n"+
				"It goes to the trash for 30 days; permanent=true wipes it and its history for good. The first call shows it and gives a "+
				"confirm_token; the second deletes."),
		crow.NewTool("crow_history", "List changes, an item's versions or the trash.", crow.Reads, s.history).
			WithHelp("What changed recently, what did it say before, what was deleted and is in the bin?\n"+
				"With id: the earlier and superseded versions of that item. trash=true lists the recycle bin. kind names the sort of item, by "+
				"default memory."),
		crow.NewTool("crow_undo", "Undo a change, or restore an item.", crow.Changes, s.undo).
			WithHelp("Revert or roll back a mistake, such as deleting something by accident; recover, undelete, put back or bring back something "+
				"that was deleted, removed or superseded.\n"+
				"change takes back all of one change. id restores that item, or else takes back its last change, or its creation. kind names "+
				"the sort of item, by default memory. An undo can be undone."),
		crow.NewTool("crow_memory_stats", "Count memories.", crow.Reads, s.stats).Covering("memory://categories").
			WithHelp("How many memories are stored, how much you remember: totals by category and importance, with the newest, and whether search "+
				"is semantic."),
		crow.NewTool("crow_dream", "Find or tidy stale and duplicate memories.", crow.Changes, s.dream).
			WithHelp("Check the health of memory, or tidy, clean up, declutter, prune and consolidate it: finds old, unused and repeated entries.\n"+
				"Stale means not recalled for stale_days, with importance at most low_importance_threshold. dry_run=false merges duplicates "+
				"and trashes stale ones, undoably. Importance 8 or more is never removed."),
	),
		crow.NewTool("crow_regenerate_embeddings", "Rebuild search vectors.", crow.Changes, s.regenerateEmbeddings).
			WithHelp("Re-embed or reindex memories for semantic search, after a change of embedding model."),
	)
}

func (s server) contextTools() []crow.Tool {
	return crow.InProjects(
		crow.NewTool("crow_get_context", "Read crow.md, the user's standing rules.", crow.Reads, s.getContext).
			Covering(crow.CoversInstructions, "session-start", "crow-guide", "crow://context", "GET /crow.md").
			WithHelp("Load the instructions, rules and guidelines that I gave for how the assistant should behave, on a device or in a project.\n"+
				"include_dynamic adds key preferences and important memories. platform (claude, chatgpt, gemini, grok, cursor, windsurf, "+
				"cline) adds a formatting hint."),
		crow.NewTool("crow_update_context_section", "Edit a crow.md section.", crow.Changes, s.updateSection).
			WithHelp("Change how you, the assistant, behave, talk or answer from now on: rewrite, rename, reorder, turn off or turn on a standing "+
				"rule, such as your identity, personality, tone or writing_style.\n"+
				"content replaces the whole text. A disabled section for a device or project hides that key there."),
		crow.NewTool("crow_add_context_section", "Add a crow.md section.", crow.Adds, s.addSection).
			WithHelp("Create a new custom instruction or standing rule for the assistant: something that you must always or never do from now on "+
				"when you answer me, in every conversation.\n"+
				"With device_id or project_id it applies only there, and overrides the section with the same key. sort_order defaults to that "+
				"section's, or else 100."),
		crow.NewTool("crow_list_context_sections", "List crow.md sections.", crow.Reads, s.listSections).
			WithHelp("See which standing rules and instructions exist: their keys, titles, scopes and whether they are on."),
		crow.NewGatedTool("crow_delete_context_section", "Delete a crow.md section.", crow.Changes, s.previewDeleteSection, s.deleteSection).
			WithHelp("Remove a custom rule, instruction or override, so that the assistant no longer follows it.\n"+
				"It goes to the trash for 30 days. The eight protected sections can only be disabled."),
	)
}

func (s server) scheduleTools() []crow.Tool {
	return []crow.Tool{
		crow.NewTool("crow_create_schedule", "Schedule a recurring reminder.", crow.Adds, s.createSchedule).
			WithHelp("Remind, prompt or nudge me at a regular time: every day, morning, evening, weekday, week or month. Sets up a repeating task, " +
				"habit or routine, daily, weekly or monthly.\n" +
				`Each run makes a notification. cron_expression is in the user's time zone: "0 9 * * MON" is Mondays at 9:00; @daily and ` +
				`"@every 90m" work too. The task "reminder: water the ferns" is titled "water the ferns". A task that starts "pipeline:" is ` +
				"left to an outside runner."),
		crow.NewTool("crow_list_schedules", "List schedules.", crow.Reads, s.listSchedules).
			WithHelp("See the recurring reminders, repeating tasks and cron jobs that are set up, and when each last ran and runs next."),
		crow.NewGatedTool("crow_update_schedule", "Change, pause or delete a schedule.", crow.Changes, s.previewUpdateSchedule, s.updateSchedule).
			WithHelp("Stop, cancel, resume or reschedule a recurring reminder or task, or move it to another day or time.\n" +
				"Only delete=true needs a confirm_token."),
	}
}

func (s server) notificationTools() []crow.Tool {
	return []crow.Tool{
		crow.NewTool("crow_check_notifications", "Show waiting reminders and alerts.", crow.Reads, s.checkNotifications).
			WithHelp("Is anything new, due, pending or unread; did I miss something, does anything need my attention?\n" +
				"Highest priority first, then newest. unread_only=false adds dismissed and snoozed ones."),
		crow.NewTool("crow_create_notification", "Notify the user.", crow.Adds, s.createNotification).
			WithHelp("Remind, ping or alert me once about an appointment, deadline or thing to do: a one-off reminder or heads-up that the user " +
				"sees in any client.\n" +
				"Usual types: reminder, media, peer, system. To hold it until later, snooze it."),
		crow.NewTool("crow_dismiss_notification", "Dismiss or snooze a notification.", crow.Changes, s.dismiss).
			WithHelp("Mark a notification, reminder or alert as done, or postpone it: remind me again later, in some minutes or hours."),
		crow.NewTool("crow_dismiss_all_notifications", "Clear notifications.", crow.Changes, s.dismissAll).
			WithHelp("Clear all notifications, reminders and alerts at once, or those of one type, or old ones.\n" +
				`before takes a date, a time or a word such as "yesterday".`),
		crow.NewTool("crow_notification_settings", "Choose which types notify.", crow.Changes, s.notificationSettings).
			WithHelp("Mute, silence, turn off or turn on kinds of notification and alert, or see which are on.\n" +
				`set replaces the list with types_enabled; [] mutes every type and ["all"] enables them. Schedules notify until they are ` +
				"paused."),
	}
}
