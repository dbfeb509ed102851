package judge

import (
	"strings"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/text"
)

var (
	openStatus = text.Pattern(`(?im)^[\s>*_#-]*(?:status|result|verdict)[*_]*[:：][\s*_"']*(human[_ -]needed|gaps?[_ -]found|` +
		`incomplete|partial|failed|blocked|in[_ -]progress|needs[_ -]\w+|not[_ -](?:verified|done|complete)|unverified|pending)\b`)
	openBox = text.Pattern(`(?m)^[\s>]*(?:[-*+]|\d+[.)])\s+\[ \][ \t]*(.*)`)
	sample  = text.Pattern("(?s)```.*?```|~~~.*?~~~|<!--.*?-->")
)

// whatIsOpen returns what shows a verification to be unfinished, or "".
func whatIsOpen(verification []byte) string {
	header, body, hasHeader := datafile.SplitFrontMatter(verification)
	if !hasHeader {
		body = text.Decode(verification)
	}
	// The template starts with this line, and nobody is asked to change it.
	body = strings.Replace(sample().ReplaceAllString(body, ""), "\nStatus: pending\n", "\n", 1)
	if status := openStatus().FindStringSubmatch(header + "\n" + body); status != nil {
		return "its status is " + status[1]
	}
	if box := openBox().FindStringSubmatch(body); box != nil {
		return "a box is open: " + text.Clip(box[1], 100)
	}
	return ""
}
