// Package rename recognises the renames and moves in a change, and applies them to tests, so that old tests can run on
// new code and new tests on old code. It works on texts alone.
//
// A name is renamed only if the source declared it and does so no more, and newly declares the other. So a test that
// calls another existing function, or that expects another value, is never explained away.
package rename

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/lexer"
)

// maxFileSize is the size past which a file is not searched for renames.
const maxFileSize = 1 << 20

// File is one changed file. A text is empty where the file is absent.
type File struct {
	Path string
	Old  string
	New  string
}

// Set holds the renames and moves of one change. The zero value changes nothing.
type Set struct {
	// names maps identifiers, and titles maps the names of tests that are strings.
	names  map[string]string
	titles map[string]string
	// moves maps the paths of files, and folders those of the folders that moved whole.
	moves   map[string]string
	folders map[string]string
	// relocated holds the names that went from one source file to another.
	relocated map[string]bool
	// before and after hold the changed files, by path.
	before map[string]string
	after  map[string]string
	// titlesBefore and titlesAfter hold all of their titles, one to a line.
	titlesBefore string
	titlesAfter  string
}

// Find recognises the renames and moves in the changed source files and test files.
func Find(source, tests []File) Set {
	s := Set{titles: map[string]string{}, before: map[string]string{}, after: map[string]string{}}
	for _, file := range slices.Concat(source, tests) {
		s.before[file.Path] = file.Old
		s.after[file.Path] = file.New
	}
	sourceScans := scanAll(source)
	testScans := scanAll(tests)
	s.names = findNames(sourceScans, testScans)
	s.relocated = findRelocated(sourceScans, s.names)
	s.moves = findMoves(sourceScans, s.names)
	s.addModuleNames(sourceScans)
	s.addTestNames(slices.Concat(testScans, sourceScans))
	s.titlesBefore, s.titlesAfter = s.addTitles(slices.Concat(testScans, sourceScans))
	maps.Copy(s.moves, findMoves(testScans, s.names))
	s.folders = movedFolders(s.moves, slices.Concat(source, tests))
	return s
}

// Empty reports whether nothing was renamed or moved.
func (s Set) Empty() bool { return len(s.names)+len(s.moves)+len(s.relocated) == 0 }

// Reverse returns the set that leads from the new code back to the old.
func (s Set) Reverse() Set {
	return Set{
		names:        invert(s.names),
		titles:       invert(s.titles),
		moves:        invert(s.moves),
		folders:      invert(s.folders),
		relocated:    s.relocated,
		before:       s.after,
		after:        s.before,
		titlesBefore: s.titlesAfter,
		titlesAfter:  s.titlesBefore,
	}
}

// Path returns where a file is now.
func (s Set) Path(name string) string {
	if moved, ok := s.moves[name]; ok {
		return moved
	}
	return name
}

// Pairs lists the renames and then the moves, each as "old -> new".
func (s Set) Pairs() []string {
	var pairs []string
	for _, mapping := range []map[string]string{s.names, s.moves} {
		for _, old := range slices.Sorted(maps.Keys(mapping)) {
			pairs = append(pairs, old+" -> "+mapping[old])
		}
	}
	return pairs
}

// ID returns what a test's id or name has become.
func (s Set) ID(id string) string {
	var pairs [][2]string
	for old, moved := range s.moves {
		pairs = append(pairs, [2]string{old, moved}, [2]string{dotted(old), dotted(moved)})
		pairs = append(pairs, [2]string{path.Base(old), path.Base(moved)})
		// The id of a Go test names its folder.
		if folder, ok := s.folders[path.Dir(old)]; ok && path.Ext(old) == ".go" && path.Dir(old) != "." && folder != "." {
			pairs = append(pairs, [2]string{path.Dir(old), folder})
		}
	}
	for old, title := range s.titles {
		pairs = append(pairs, [2]string{old, title})
		pairs = append(pairs, [2]string{strings.ReplaceAll(old, " ", "_"), strings.ReplaceAll(title, " ", "_")})
	}
	for old, name := range s.names {
		// A word of a title changes only with the whole title.
		if pair := [2]string{old, name}; replaceWhole(s.titlesBefore, [][2]string{pair}) == s.titlesBefore {
			pairs = append(pairs, pair)
		}
	}
	return replaceWhole(id, pairs)
}

// replaceWhole replaces the longest match at each place, where it is not a part of a longer word.
func replaceWhole(s string, pairs [][2]string) string {
	pairs = slices.DeleteFunc(pairs, func(pair [2]string) bool { return pair[0] == "" || !strings.Contains(s, pair[0]) })
	if len(pairs) == 0 {
		return s
	}
	slices.SortFunc(pairs, func(a, b [2]string) int {
		if longer := len(b[0]) - len(a[0]); longer != 0 {
			return longer
		}
		return slices.Compare(a[:], b[:])
	})
	var out strings.Builder
	for at := 0; at < len(s); {
		found := slices.IndexFunc(pairs, func(pair [2]string) bool {
			return strings.HasPrefix(s[at:], pair[0]) && !isWordByte(s, at-1) && !isWordByte(s, at+len(pair[0]))
		})
		if found < 0 {
			out.WriteByte(s[at])
			at++
			continue
		}
		out.WriteString(pairs[found][1])
		at += len(pairs[found][0])
	}
	return out.String()
}

func isWordByte(s string, at int) bool {
	if at < 0 || at >= len(s) {
		return false
	}
	c := s[at]
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func invert(mapping map[string]string) map[string]string {
	inverse := make(map[string]string, len(mapping))
	for _, old := range slices.Sorted(maps.Keys(mapping)) {
		inverse[mapping[old]] = old
	}
	return inverse
}

// scanned is a changed file with its tokens, which it lacks if it is too large.
type scanned struct {
	File
	language  lexer.Language
	oldTokens lexer.Tokens
	newTokens lexer.Tokens
}

func scanAll(files []File) []scanned {
	scans := make([]scanned, len(files))
	for i, file := range files {
		scans[i] = scanned{File: file, language: lexer.LanguageOf(file.Path)}
		if max(len(file.Old), len(file.New)) <= maxFileSize {
			scans[i].oldTokens = lexer.Scan(scans[i].language, file.Old)
			scans[i].newTokens = lexer.Scan(scans[i].language, file.New)
		}
	}
	return scans
}
