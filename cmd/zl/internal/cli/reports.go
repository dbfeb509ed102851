package cli

import (
	"fmt"
	"strings"

	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/internal/text"
)

// writeReport saves an audit's findings. Nothing reads a report back, and git ignores it.
func (in *invocation) writeReport(p *govern.Project, name, title, status string, lines []string) error {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\n## Summary\n\n- Status: %s\n", title, status)
	if len(lines) > 0 {
		b.WriteString("\n## Details\n\n")
	}
	for _, line := range lines {
		b.WriteString("- " + text.Markdown(line) + "\n")
	}
	if err := p.Store.Prepare(); err != nil {
		return err
	}
	in.wrote(p, name)
	return p.Store.Write(name, []byte(b.String()))
}
