package gates

// Purpose says in one sentence what a gate asks for.
func Purpose(id string) string {
	return map[string]string{
		"context":            "The work was started as a workflow, and is not left unfinished.",
		"codebase":           "The code base was surveyed.",
		"docs":               "The documents that the work cites still say what they said.",
		"graph":              "The change's impact is on record, from a current code map.",
		"privacy":            "No provider is set to reach outside without leave.",
		"interaction-policy": "The settings agree about how much an agent may do unasked.",
		"authorization":      "The user asked for this work, or a grant covers it.",
		"acceptance":         "The user accepted this result, or a grant covers it.",
		"decisions":          "No question or contradiction is open.",
		"plan":               "A plan or diagnosis was written, unless the fix is small.",
		"implementation":     "Work that is meant to change the project has changed it.",
		"verification":       "Every check that is due passed on this content.",
		"evidence":           "The workflow has an evidence record.",
		"writeback":          "The workflow's issue file carries its result.",
		"integrity":          "The record has not been edited.",
		"policy":             "The work has not loosened the rules that it is judged by.",
		"scope":              "The change stays within its intent, its paths and the project's rules.",
		"tests":              "The old tests pass on the new code.",
		"regression":         "Some test fails on the old code and passes on the new.",
		"requirements":       "Each requirement that the work names has a linked test that passed.",
		"governed":           "A completed workflow accounts for each changed file.",
		"consent":            "The user's consent can be verified on this machine.",
	}[id]
}
