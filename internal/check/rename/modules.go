package rename

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/lexer"
)

// movedPath rewrites a module's path as an import gives it.
func (r *rewriter) movedPath(spec string, relative bool) string {
	if r.language == lexer.PHP && strings.HasPrefix(spec, "/") {
		return "/" + r.movedRelativePath(spec[1:])
	}
	if relative || strings.HasPrefix(spec, ".") {
		return r.movedRelativePath(spec)
	}
	parts := strings.Split(spec, "/")
	for start := range parts {
		// A name without a folder is a package of someone else's, except in Ruby, and except for the top of a Go module.
		if len(parts) == 1 && r.language == lexer.JavaScript {
			break
		}
		if moved, length := r.movedModule(parts[start:]); start+length == len(parts) {
			return strings.Join(slices.Concat(parts[:start], moved), "/")
		}
	}
	if moved, ok := r.folders["."]; ok && r.language == lexer.Go && strings.Contains(r.after[r.Path(r.file)], spec+"/"+moved+`"`) {
		return spec + "/" + moved
	}
	return spec
}

func (r *rewriter) movedRelativePath(spec string) string {
	from := path.Dir(r.file)
	original := path.Join(from, spec)
	target := r.movedTarget(original)
	to := path.Dir(r.Path(r.file))
	if target == original && from == to {
		return spec
	}
	moved, err := filepath.Rel(to, target)
	if err != nil {
		return spec
	}
	moved = filepath.ToSlash(moved)
	if strings.HasPrefix(spec, ".") && !strings.HasPrefix(moved, ".") {
		return "./" + moved
	}
	return moved
}

// movedTarget follows a path that may lack its extension, or have that of the compiled file.
func (r *rewriter) movedTarget(target string) string {
	if moved, ok := r.moves[target]; ok {
		return moved
	}
	for _, from := range slices.Sorted(maps.Keys(r.moves)) {
		to := r.moves[from]
		stem := strings.TrimSuffix(from, path.Ext(from))
		movedStem := strings.TrimSuffix(to, path.Ext(to))
		switch target {
		case stem, moduleOf(from):
			return moduleOf(to)
		case stem + ".js", stem + ".mjs", stem + ".cjs":
			return movedStem + path.Ext(target)
		}
	}
	return target
}

// movedModule finds the longest start of a qualified name that is a moved module, and returns its new parts.
// The name may lack the first folders of the path, such as src, if the move kept them.
func (r *rewriter) movedModule(parts []string) (moved []string, length int) {
	try := func(from, to string) {
		fromParts := strings.Split(from, "/")
		toParts := strings.Split(to, "/")
		for root := 0; root < len(fromParts) && from != to; root++ {
			rest := fromParts[root:]
			if len(rest) > length && len(rest) <= len(parts) && slices.Equal(rest, parts[:len(rest)]) {
				moved = toParts[root:]
				length = len(rest)
			}
			if root+1 >= len(toParts) || fromParts[root] != toParts[root] {
				return
			}
		}
	}
	for _, from := range slices.Sorted(maps.Keys(r.moves)) {
		if r.language != lexer.Go && lexer.LanguageOf(from) == r.language {
			try(moduleOf(from), moduleOf(r.moves[from]))
		}
	}
	for _, from := range slices.Sorted(maps.Keys(r.folders)) {
		try(from, r.folders[from])
	}
	return slices.Clone(moved), length
}

// replaceModule rewrites a dotted module in an import, and where a file uses one that it has imported.
// It returns an end of i if there is none.
func (r *rewriter) replaceModule(i int) (replacement string, end int) {
	hasDottedModules := r.language == lexer.Python || r.language == lexer.Java || r.language == lexer.Kotlin
	if !hasDottedModules || len(r.moves) == 0 || r.tokens.Is(i-1, ".") {
		return "", i
	}
	parts := []string{r.tokens[i].Text}
	last := i
	for r.tokens.Is(last+1, ".") && r.tokens.At(last+2).Kind == lexer.Word {
		last += 2
		parts = append(parts, r.tokens[last].Text)
	}
	for length := len(parts); length > 0; length-- {
		if moved, ok := r.imported[strings.Join(parts[:length], ".")]; ok && (!r.kept[i] || r.tokens.Is(i+1, ".")) {
			return moved, i + 2*length - 1
		}
	}
	if !r.tokens.Is(i-1, "from", "import", "package", "static") || r.tokens.At(i-1).Indent < 0 && r.language == lexer.Python {
		return "", i
	}
	if replacement, ok := r.replaceSubmodule(parts, last); ok {
		return replacement, last + 3
	}
	moved, length := r.movedModule(parts)
	unchanged := strings.Contains(r.after[r.Path(r.file)], r.source[r.tokens[i-1].Start:r.tokens[last].End]+" import")
	if length == 0 || unchanged {
		return "", i
	}
	if r.tokens.Is(i-1, "import") {
		r.imported[strings.Join(parts[:length], ".")] = strings.Join(moved, ".")
	}
	return strings.Join(moved, "."), i + 2*length - 1
}

// replaceSubmodule rewrites "from package import module", given the package and the index of its last word.
func (r *rewriter) replaceSubmodule(parts []string, last int) (replacement string, ok bool) {
	name := r.tokens.At(last + 2)
	if !r.tokens.Is(last+1, "import") || name.Kind != lexer.Word {
		return "", false
	}
	moved, length := r.movedModule(append(slices.Clone(parts), name.Text))
	if length <= len(parts) || len(moved) < 2 {
		return "", false
	}
	folder := moved[:len(moved)-1]
	if r.tokens.Is(last+3, ",") && !slices.Equal(folder, parts) {
		return "", false
	}
	r.imported[name.Text] = moved[len(moved)-1]
	return strings.Join(folder, ".") + " import " + moved[len(moved)-1], true
}
