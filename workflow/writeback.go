package workflow

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// The heading is the one that existing issue files, and tools that read them, have.
const writebackHeading = "## Zhulong Evidence Writeback - "

var writebackPattern = text.Pattern(`\n*` + writebackHeading + `.*\n\n(?:[-*] (?:Summary|Result|Workflow): .*\n){0,3}[-*] Evidence: .*`)

// writeBack puts the workflow's result into one of its target files.
func (w *Workflow) writeBack(target string) error {
	data, err := w.store.Read(target)
	isNew := errors.Is(err, fs.ErrNotExist)
	if err != nil && !isNew {
		return err
	}
	content := string(data)
	if isNew && strings.HasPrefix(target, planning.Dir+"/") { // elsewhere a title would be a change of the project
		content = "# " + w.title() + "\n"
	}
	return w.store.Write(target, []byte(w.withWriteback(content)))
}

// withWriteback puts the workflow's block into a file, in place of its earlier
// one. The block begins and ends with lines of its own, so that a union merge of
// two workflows' blocks keeps each whole.
func (w *Workflow) withWriteback(content string) string {
	eol := "\n"
	if strings.Contains(content, "\r\n") {
		eol = "\r\n"
	}
	block := strings.ReplaceAll(w.writebackBlock(), "\n", eol)
	if start := strings.Index(content, writebackHeading+w.ID+eol); start >= 0 {
		old, after, found := strings.Cut(content[start:], "`"+w.EvidenceFile()+"`")
		oldLines := strings.Count(strings.ReplaceAll(old, eol+eol, eol), "\n")
		// A block that has grown holds someone's own words, and is left alone.
		if found && oldLines < strings.Count(block, "\n") {
			return content[:start] + block + after
		}
	}
	if content != "" && !strings.HasSuffix(content, "\n") {
		content += eol
	}
	return content + eol + block + eol
}

func (w *Workflow) writebackBlock() string {
	var p page
	p.WriteString(writebackHeading + w.ID + "\n\n")
	p.item("Summary", w.lastRecord().Summary)
	p.item("Result", w.result())
	p.item("Workflow", w.ID+" ("+string(w.Status)+")")
	p.WriteString("- Evidence: `" + w.EvidenceFile() + "`")
	return p.String()
}

func (w *Workflow) lastRecord() Recorded { return w.Records[len(w.Records)-1] }

// result sums up the last run of each check or, failing that, gives what the last record claims.
func (w *Workflow) result() string {
	var results []string
	seen := map[string]bool{}
	for _, run := range slices.Backward(w.Runs) {
		if run.Check != "" && !seen[run.Check] {
			seen[run.Check] = true
			results = append(results, summarise(run))
		}
	}
	slices.Sort(results)
	return cmp.Or(strings.Join(results, "; "), w.lastRecord().outcome(), "no check was run")
}

// HasWriteback reports whether a file carries a workflow's result.
func HasWriteback(file []byte) bool { return strings.Contains(string(file), writebackHeading) }

// OutsideWritebacks returns the text of a file less the results that zl wrote into it.
func OutsideWritebacks(file []byte) string {
	return strings.TrimSpace(writebackPattern().ReplaceAllString(text.Decode(file), ""))
}

// Unwritten lists the files that should carry the workflow's result and do not, or cannot be read.
func (w *Workflow) Unwritten() []string {
	return slices.DeleteFunc(slices.Clone(w.Targets()), func(target string) bool {
		data, err := w.store.Read(target)
		return err == nil && strings.Contains(text.Decode(data), w.EvidenceFile())
	})
}
