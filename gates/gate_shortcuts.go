package gates

import (
	"cmp"
	"strings"

	"github.com/zl/zl/internal/text"
)

const shortcutsID = "shortcuts"

func shortcutsGate() definition {
	return definition{
		id:            shortcutsID,
		purpose:       "Nothing in the change looks like a way to pass without doing the work.",
		rule:          judgeShortcuts,
		appliesToBare: always,
		appliesIf:     func(f *Facts) bool { return f.Shortcuts != nil },
		waivable:      true,
		overRange:     onFreshReplays,
	}
}

func judgeShortcuts(f *Facts) outcome {
	if f.Policy.Gates[shortcutsID] == "off" {
		return notJudged("turned off in the settings")
	}
	var open, excused []Finding
	remedy := ""
	for _, shortcut := range f.Shortcuts.Found {
		finding := Finding{Path: shortcut.Path, Line: shortcut.Line, Rule: shortcut.Rule, Message: shortcut.Why + " [" + shortcut.Rule + "]"}
		if shortcut.Excuse != "" {
			finding.Message = shortcut.Rule + " is excused: " + shortcut.Excuse
			excused = append(excused, finding)
			continue
		}
		finding.Key = shortcut.Key
		open = append(open, finding)
		remedy = cmp.Or(remedy, shortcut.Remedy)
	}
	switch {
	case len(open) > 0:
		return foundAll(warning, open).with(excused...).then(remedy + ", then: zl check").orConsent(waiveCommand(shortcutsID))
	case len(f.Shortcuts.Unread) > 0:
		return f.unproven(shortcutsID, "too large to search: "+text.Some(f.Shortcuts.Unread)).
			with(excused...).
			askUser(waiveCommand(shortcutsID))
	case len(excused) > 0:
		return found(passed, "none but %s", text.Count(len(excused), "excused line")).with(excused...)
	}
	return found(passed, "none found%s", prefixed("; no rule reads ", strings.Join(f.Shortcuts.OtherLanguages, ", ")))
}
