package rename

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/lexer"
)

// sameFile is the likeness from which an added file is a deleted one.
const sameFile = 0.6

// findMoves pairs deleted files with added ones.
func findMoves(files []scanned, names map[string]string) map[string]string {
	var deleted, added []scanned
	for _, file := range files {
		switch {
		case file.New == "" && file.Old != "":
			deleted = append(deleted, file)
		case file.Old == "" && file.New != "":
			added = append(added, file)
		}
	}
	// Comparing costs as much as the files are long, so in a large move only namesakes are compared.
	const mostPairs = 400
	compareAll := len(deleted)*len(added) <= mostPairs
	budget := maxComparisons
	var candidates []candidate
	for _, from := range deleted {
		renamed := from.oldTokens.Texts()
		for i, text := range renamed {
			renamed[i] = cmp.Or(names[text], text)
		}
		for _, to := range added {
			namesakes := path.Base(from.Path) == path.Base(to.Path)
			score := 0.0
			switch {
			case from.Old == to.New:
				score = 1
			case from.language == to.language && (compareAll || namesakes) && budget > 0:
				budget--
				score = lexer.Likeness(renamed, to.newTokens.Texts())
			}
			if namesakes {
				score += 0.2
			}
			if score >= sameFile {
				candidates = append(candidates, candidate{from: from.Path, to: to.Path, score: score})
			}
		}
	}
	return choose(candidates)
}

// addModuleNames adds the names by which code refers to a moved Go package or Rust module.
func (s Set) addModuleNames(source []scanned) {
	byPath := map[string]scanned{}
	stillUsed := map[string]bool{}
	for _, file := range source {
		byPath[file.Path] = file
		stillUsed[goPackage(file.newTokens)] = true
	}
	for _, file := range source {
		moved := byPath[s.Path(file.Path)]
		var from, to string
		switch file.language {
		case lexer.Go:
			from = goPackage(file.oldTokens)
			to = goPackage(moved.newTokens)
		case lexer.Rust:
			from = path.Base(moduleOf(file.Path))
			to = path.Base(moduleOf(moved.Path))
		}
		if from != "" && to != "" && from != to && !stillUsed[from] && s.names[from] == "" {
			s.names[from] = to
			if file.language == lexer.Go {
				s.names[from+"_test"] = to + "_test"
			}
		}
	}
}

func goPackage(tokens lexer.Tokens) string {
	at := slices.IndexFunc(tokens, func(token lexer.Token) bool { return token.Text == "package" })
	if at < 0 {
		return ""
	}
	return tokens.At(at + 1).Text
}

// movedFolders finds the folders whose moved files all went to one other folder, and in which no changed file stayed.
func movedFolders(moves map[string]string, files []File) map[string]string {
	folders := map[string]string{}
	split := map[string]bool{}
	for from, to := range moves {
		folder := path.Dir(from)
		if other, ok := folders[folder]; ok && other != path.Dir(to) {
			split[folder] = true
		}
		folders[folder] = path.Dir(to)
	}
	for _, file := range files {
		if file.New != "" {
			split[path.Dir(file.Path)] = true
		}
	}
	for folder := range split {
		delete(folders, folder)
	}
	return folders
}

// moduleOf returns the path by which a file is imported: without its extension, and without a name that stands for the folder.
func moduleOf(name string) string {
	module := strings.TrimSuffix(name, path.Ext(name))
	if base := path.Base(module); base == "index" || base == "__init__" || base == "mod" {
		return path.Dir(module)
	}
	return module
}

func dotted(name string) string { return strings.ReplaceAll(moduleOf(name), "/", ".") }
