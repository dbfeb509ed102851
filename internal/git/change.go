package git

// Change is a path with its content before and after.
type Change struct {
	Path string `json:"path"`
	Old  Blob   `json:"old"`
	New  Blob   `json:"new"`
}

// Verb says what happened to the file: added, deleted or changed.
func (c Change) Verb() string {
	switch {
	case c.Old == "":
		return "added"
	case c.New == "":
		return "deleted"
	}
	return "changed"
}

// Diff lists what differs between two trees, by path.
func Diff(before, after Tree) []Change {
	var changes []Change
	for len(before) > 0 || len(after) > 0 {
		switch {
		case startsEarlier(before, after):
			changes = append(changes, Change{Path: before[0].Path, Old: before[0].Blob})
			before = before[1:]
		case startsEarlier(after, before):
			changes = append(changes, Change{Path: after[0].Path, New: after[0].Blob})
			after = after[1:]
		default:
			if before[0].Blob != after[0].Blob {
				changes = append(changes, Change{Path: before[0].Path, Old: before[0].Blob, New: after[0].Blob})
			}
			before, after = before[1:], after[1:]
		}
	}
	return changes
}

// startsEarlier reports whether the first file of a comes before every file of b.
func startsEarlier(a, b Tree) bool {
	return len(a) > 0 && (len(b) == 0 || a[0].Path < b[0].Path)
}

// Before returns the changed files as they were.
func Before(changes []Change) []File {
	files := make([]File, len(changes))
	for i, c := range changes {
		files[i] = File{Path: c.Path, Blob: c.Old}
	}
	return files
}

// After returns the changed files as they became.
func After(changes []Change) []File {
	files := make([]File, len(changes))
	for i, c := range changes {
		files[i] = File{Path: c.Path, Blob: c.New}
	}
	return files
}
