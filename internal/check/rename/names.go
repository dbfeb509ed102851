package rename

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/lexer"
)

const (
	// maxComparisons bounds the pairs of declarations, or of files, that are compared.
	maxComparisons = 20000
	// sameBody is the likeness from which two declarations are one, and similarBody that from which the tests can show it.
	sameBody    = 0.8
	similarBody = 0.5
	// shortestBody is the number of tokens below which a body says nothing.
	shortestBody = 7
)

// candidate is a possible rename or move.
type candidate struct {
	from  string
	to    string
	score float64
}

// choose takes the best candidates that use each name once.
func choose(candidates []candidate) map[string]string {
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to))
	})
	chosen := map[string]string{}
	taken := map[string]bool{}
	for _, c := range candidates {
		if chosen[c.from] == "" && !taken[c.to] {
			chosen[c.from] = c.to
			taken[c.to] = true
		}
	}
	return chosen
}

// goneAndFresh returns the names that the files declare no more, and those that they newly declare.
func goneAndFresh(files []scanned) (gone, fresh map[string]declaration) {
	gone = map[string]declaration{}
	fresh = map[string]declaration{}
	for _, file := range files {
		addDeclarations(gone, declarations(file.Path, file.language, file.oldTokens))
		addDeclarations(fresh, declarations(file.Path, file.language, file.newTokens))
	}
	for name, old := range gone {
		present, ok := fresh[name]
		if !ok {
			continue
		}
		// A parameter does not keep a function of the same name alive.
		if present.body != nil || old.body == nil {
			delete(gone, name)
		}
		if old.body != nil || present.body == nil {
			delete(fresh, name)
		}
	}
	return gone, fresh
}

func addDeclarations(into, more map[string]declaration) {
	for name, declared := range more {
		if into[name].body == nil {
			into[name] = declared
		}
	}
}

func findNames(source, tests []scanned) map[string]string {
	gone, fresh := goneAndFresh(source)
	votes, uses := countSubstitutions(slices.Concat(tests, withInlineTests(source)), gone, fresh)
	likeness := func(from, to string) float64 {
		return lexer.Likeness(blank(gone[from].body, gone), blank(fresh[to].body, fresh))
	}
	var candidates []candidate
	for pair, count := range votes {
		from, to := pair[0], pair[1]
		sameSort := (gone[from].body == nil) == (fresh[to].body == nil)
		if score := likeness(from, to); sameSort && (count == uses[from] || score >= similarBody) {
			candidates = append(candidates, candidate{from: from, to: to, score: float64(count) + score})
		}
	}
	if len(gone)*len(fresh) > maxComparisons {
		return choose(candidates)
	}
	for from, old := range gone {
		for to, present := range fresh {
			if len(old.body) < shortestBody || lexer.LanguageOf(old.file) != lexer.LanguageOf(present.file) {
				continue
			}
			if score := likeness(from, to); score >= sameBody {
				candidates = append(candidates, candidate{from: from, to: to, score: score})
			}
		}
	}
	return choose(candidates)
}

// withInlineTests picks the source files whose own tests can show a rename.
func withInlineTests(source []scanned) []scanned {
	return slices.DeleteFunc(slices.Clone(source), func(file scanned) bool {
		return file.language != lexer.Rust || !strings.Contains(file.Old, "#[test]")
	})
}

// blank hides the names that may have been renamed.
func blank(texts []string, names map[string]declaration) []string {
	blanked := slices.Clone(texts)
	for i, text := range texts {
		if _, ok := names[text]; ok {
			blanked[i] = "\x00"
		}
	}
	return blanked
}

// countSubstitutions counts how often a line of the tests is the same but for a fresh name in the place of a gone one,
// and how often each gone name was used at all.
func countSubstitutions(tests []scanned, gone, fresh map[string]declaration) (votes map[[2]string]int, uses map[string]int) {
	before := map[string][]string{}
	after := map[string][]string{}
	for _, file := range tests {
		addLineShapes(before, file.oldTokens, gone)
		addLineShapes(after, file.newTokens, fresh)
	}
	votes = map[[2]string]int{}
	uses = map[string]int{}
	for shape, names := range before {
		for i, name := range names {
			uses[name]++
			if i < len(after[shape]) && name != after[shape][i] {
				votes[[2]string{name, after[shape][i]}]++
			}
		}
	}
	return votes, uses
}

// addLineShapes files the uses of names under what their line looks like from the name on.
func addLineShapes(shapes map[string][]string, tokens lexer.Tokens, names map[string]declaration) {
	const longest = 30
	for i, token := range tokens {
		if _, ok := names[token.Text]; !ok {
			continue
		}
		end := i + 1
		for end < min(len(tokens), i+longest) && tokens[end].Indent < 0 && tokens[end].Text != "{" {
			end++
		}
		shape := tokens.At(i-1).Text + " " + strings.Join(blank(tokens[i:end].Texts(), names), " ")
		shapes[shape] = append(shapes[shape], token.Text)
	}
}

// findRelocated finds the names that one file declares no more and another newly does, under both of their spellings.
func findRelocated(source []scanned, names map[string]string) map[string]bool {
	left := map[string]string{}
	arrived := map[string]string{}
	for _, file := range source {
		gone, fresh := goneAndFresh([]scanned{file})
		for name := range gone {
			left[name] = file.Path
		}
		for name := range fresh {
			arrived[name] = file.Path
		}
	}
	relocated := map[string]bool{}
	for name, from := range left {
		present := cmp.Or(names[name], name)
		if to, ok := arrived[present]; ok && to != from {
			relocated[name] = true
			relocated[present] = true
		}
	}
	return relocated
}

// addTestNames adds the tests that follow a rename, as TestFee follows Fee.
func (s Set) addTestNames(files []scanned) {
	renames := maps.Clone(s.names)
	gone, fresh := goneAndFresh(files)
	if len(renames)*len(gone) > maxComparisons {
		return
	}
	taken := invert(s.names)
	for _, name := range slices.Sorted(maps.Keys(gone)) {
		for _, renamed := range respellings(name, renames) {
			if _, ok := fresh[renamed]; ok && s.names[name] == "" && taken[renamed] == "" {
				s.names[name] = renamed
				taken[renamed] = name
			}
		}
	}
}

// addTitles adds the titles that follow a rename, and returns all old and all new titles.
func (s Set) addTitles(files []scanned) (oldTitles, newTitles string) {
	before := map[string]bool{}
	after := map[string]bool{}
	for _, file := range files {
		collectTitles(before, file.oldTokens)
		collectTitles(after, file.newTokens)
	}
	for title := range before {
		if after[title] {
			continue
		}
		for _, renamed := range respellings(title, s.names) {
			if after[renamed] && !before[renamed] {
				s.titles[title] = renamed
			}
		}
	}
	return strings.Join(slices.Collect(maps.Keys(before)), "\n"), strings.Join(slices.Collect(maps.Keys(after)), "\n")
}

// respellings lists what a longer name or a title may have become through each rename.
func respellings(name string, renames map[string]string) []string {
	var found []string
	for from, to := range renames {
		for _, spell := range []func(string) string{strings.Clone, capitalised, strings.ToLower, snakeCase} {
			if strings.Contains(name, spell(from)) {
				found = append(found, strings.ReplaceAll(name, spell(from), spell(to)))
			}
		}
	}
	slices.Sort(found)
	return found
}

func capitalised(name string) string {
	var out strings.Builder
	for part := range strings.SplitSeq(name, "_") {
		if part != "" {
			out.WriteString(strings.ToUpper(part[:1]) + part[1:])
		}
	}
	return cmp.Or(out.String(), name)
}

func snakeCase(name string) string {
	var out strings.Builder
	for i, c := range name {
		if i > 0 && 'A' <= c && c <= 'Z' && name[i-1] >= 'a' {
			out.WriteByte('_')
		}
		out.WriteRune(c)
	}
	return strings.ToLower(out.String())
}

func collectTitles(titles map[string]bool, tokens lexer.Tokens) {
	for i, token := range tokens {
		if isTitle(tokens, i) {
			titles[token.Content()] = true
		}
	}
}

// isTitle reports whether a token is the string that names a test or a group of them.
func isTitle(tokens lexer.Tokens, i int) bool {
	callee := i - 1
	if tokens.Is(callee, "(") {
		callee--
	}
	if tokens.Is(callee, ")") && tokens.Is(tokens[callee].Pair-1, "each") {
		return tokens[i].Kind == lexer.String
	}
	isTestCall := tokens.Is(callee, "describe", "context", "suite", "it", "specify") ||
		tokens.Is(callee, "test", "Run") && tokens.Is(i+1, ",", "do")
	return isTestCall && tokens[i].Kind == lexer.String
}
