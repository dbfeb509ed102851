package runtimes

import "strings"

// readPatch reads the patch format of OpenAI's models. It returns an edit for
// each file that the patch adds, deletes or moves to, and for each hunk of an update.
func readPatch(patch string) []Edit {
	var reader patchReader
	for line := range strings.Lines(patch) {
		reader.read(line)
	}
	reader.endHunk()
	return reader.edits
}

type patchReader struct {
	edits []Edit
	// before and after gather the two sides of the current hunk.
	before strings.Builder
	after  strings.Builder
}

func (r *patchReader) read(line string) {
	if edit, ok := fileHeader(line); ok {
		r.endHunk()
		r.edits = append(r.edits, edit)
		return
	}
	if strings.HasPrefix(line, "@@") && r.inHunk() {
		r.endHunk()
		r.edits = append(r.edits, Edit{Path: r.edits[len(r.edits)-1].Path})
		return
	}
	switch line[0] {
	case '+':
		r.after.WriteString(line[1:])
	case '-':
		r.before.WriteString(line[1:])
	case ' ':
		r.before.WriteString(line[1:])
		r.after.WriteString(line[1:])
	}
}

func (r *patchReader) inHunk() bool {
	return len(r.edits) > 0 && r.before.Len()+r.after.Len() > 0
}

func (r *patchReader) endHunk() {
	if r.inHunk() {
		edit := &r.edits[len(r.edits)-1]
		edit.Old = r.before.String()
		edit.New = r.after.String()
	}
	r.before.Reset()
	r.after.Reset()
}

// fileHeader reads a line that names a file. Such a line may be indented.
func fileHeader(line string) (Edit, bool) {
	header, name, _ := strings.Cut(strings.TrimSpace(line), ": ")
	switch header {
	case "*** Add File", "*** Delete File":
		return Edit{Path: strings.TrimSpace(name), Whole: true}, true
	case "*** Update File", "*** Move to":
		return Edit{Path: strings.TrimSpace(name)}, true
	}
	return Edit{}, false
}
