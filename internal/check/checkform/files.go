package checkform

import (
	"path"
	"slices"
	"strings"
)

// FileEdits says how an edit to a form goes along with the files that the change added and deleted.
type FileEdits struct {
	// Gone lists the words of the old form that name a file or folder which the change deleted or moved.
	Gone []string
	// Follows says that the form lost no other words, and that it lost such a word or names an added file.
	Follows bool
	// OnlyNames says that it also gained no words but the names of added files.
	OnlyNames bool
}

// FileEdits compares the words of the two forms with the files of the change.
func (e Edit) FileEdits(change Change) FileEdits {
	var edits FileEdits
	lostOthers, gainedOthers, namesAdded := false, false, false
	for _, file := range e.Files {
		was, now := pathsIn(file.Was), pathsIn(file.Now)
		dir := path.Dir(file.Path)
		for _, word := range was {
			switch {
			case slices.Contains(now, word):
			case change.hasDeleted(dir, word):
				edits.Gone = append(edits.Gone, word)
			default:
				lostOthers = true
			}
		}
		for _, word := range now {
			switch {
			case slices.Contains(was, word):
			case change.hasAdded(dir, word):
				namesAdded = true
			default:
				gainedOthers = true
			}
		}
	}
	edits.Follows = !lostOthers && (namesAdded || len(edits.Gone) > 0)
	edits.OnlyNames = edits.Follows && !gainedOthers
	return edits
}

// pathsIn cuts a text into words, and a pattern down to the folder that it starts with.
func pathsIn(source string) []string {
	words := strings.FieldsFunc(source, func(c rune) bool { return strings.ContainsRune(" \t\n\"',=:[]{}()\\", c) })
	for i, word := range words {
		if folder, _, isPattern := strings.Cut(word, "/*"); isPattern && !strings.Contains(folder, "*") {
			word = folder
		}
		words[i] = strings.Trim(strings.TrimPrefix(word, "./"), "/")
	}
	return words
}

func (c Change) hasDeleted(dir, word string) bool {
	isThere := c.Exists(word) || c.Exists(path.Join(dir, word))
	return !isThere && slices.ContainsFunc(c.Paths, func(p Path) bool { return p.Deleted && names(dir, word, p.Name) })
}

func (c Change) hasAdded(dir, word string) bool {
	return slices.ContainsFunc(c.Paths, func(p Path) bool { return p.Added && names(dir, word, p.Name) })
}

// names reports whether a word in a file of dir stands for a file, for its folder, or for what is built from it.
func names(dir, word, name string) bool {
	stem := func(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
	for _, meant := range []string{word, path.Join(dir, word)} {
		if stem(meant) == stem(name) && stem(name) != "" || strings.HasPrefix(name, meant+"/") {
			return true
		}
	}
	return false
}
