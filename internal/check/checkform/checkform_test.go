package checkform

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type files = map[string]string

// changeOf applies edits to a project. An empty text deletes a file.
func changeOf(before, edits files) Change {
	after := maps.Clone(before)
	maps.Copy(after, edits)
	maps.DeleteFunc(after, func(_, source string) bool { return source == "" })
	change := Change{
		Old: func(name string) string { return before[name] },
		New: func(name string) string { return after[name] },
		Exists: func(name string) bool {
			isWithin := func(file string) bool { return name == "." || strings.HasPrefix(file+"/", name+"/") }
			return slices.ContainsFunc(slices.Collect(maps.Keys(after)), isWithin)
		},
	}
	for _, name := range slices.Sorted(maps.Keys(edits)) {
		change.Paths = append(change.Paths, Path{Name: name, Added: before[name] == "", Deleted: edits[name] == ""})
	}
	return change
}

var project = files{
	"package.json": `{"scripts": {"lint": "eslint -c conf/rules.yml .", "types": "npx tsc", "all": "run-s lint typ*", "docs": "typedoc",` +
		`"test": "npm run lint && vitest run", "unit": "jest", "fmt": "prettier -c ."}, "devDependencies": {"eslint": "8"}}`,
	"conf/rules.yml":   "semi: error\n",
	"conf/base.json":   `{"strict": true}`,
	"tsconfig.json":    `{"extends": "./conf/base.json"}`,
	"app/package.json": `{"scripts": {"lint": "xo"}}`,
	"old/.eslintrc":    "{}",
	"pyproject.toml":   "[project]\ndependencies = []\n\n[tool.ruff.lint]\nselect = ['E']\n\n[tool.mypy]\nstrict = true\n",
	"Makefile":         "include rules.mk\nVET = go vet\nlint: vet\n\t@sh scripts/a.sh\ntest: vet\n\tgo test ./...\ndocs:\n\tmkdocs build\n",
	"rules.mk":         "vet:\n\t$(VET) ./...\n",
	"scripts/a.sh":     "# All of it.\n\"$(dirname \"$0\")/b.sh\"\n",
	"scripts/b.sh":     "golangci-lint run\n",
	"scripts/style.js": "check()\n",
	"src/cli.js":       "main()\n",
	".golangci.yml":    "enable: [a]\n",
	".gitignore":       "dist\n",
}

func edit(name, old, present string) files {
	return files{name: strings.Replace(project[name], old, present, 1)}
}

func TestWhichEditsAlterTheForm(t *testing.T) {
	for _, c := range []struct {
		name, command string
		hasTests      bool
		edits         files
		want          string
	}{
		{"script", "npm run lint", false, edit("package.json", "eslint -c conf/rules.yml .", "true"), "package.json"},
		{"script removed", "npm run lint --if-present", false, edit("package.json", `"lint"`, `"lint2"`), "package.json"},
		{"script added before it", "yarn lint", false, edit("package.json", `"docs"`, `"prelint"`), "package.json"},
		{"another script", "npm run lint", false, edit("package.json", "typedoc", "true"), ""},
		{"tool bumped", "npm run lint", false, edit("package.json", `"8"`, `"9"`), ""},
		{"member", "pnpm lint", false, edit("package.json", `"devD`, `"eslintIgnore": ["src"], "devD`), "package.json"},
		{"script by pattern", "npm run all", false, edit("package.json", "npx tsc", "true"), "package.json"},
		{"workspace", "pnpm -r lint", false, edit("app/package.json", "xo", "true"), "app/package.json"},
		{"folder", "cd app && npm run lint", false, edit("app/package.json", "xo", "true"), "app/package.json"},
		{"another package", "npm run lint", false, edit("app/package.json", "xo", "true"), ""},
		{"named settings", "npm run lint", false, edit("conf/rules.yml", "error", "off"), "conf/rules.yml"},
		{"extended settings", "npm run types", false, edit("conf/base.json", "true", "false"), "conf/base.json"},
		{"ignore file", "npm run lint", false, files{"src/.eslintignore": "cli.js"}, "src/.eslintignore"},
		{"another tool's settings", "npm run types", false, files{".eslintignore": "src"}, ""},
		{"unknown tool", "just lint", false, files{".eslintignore": "src"}, ".eslintignore"},
		{"new package", "npm run lint", false, files{"lib/package.json": "{}", "lib/.eslintrc": "{}"}, ""},
		{"deleted folder", "npm run lint", false, files{"old/.eslintrc": ""}, ""},
		{"git hides a source", "npm run fmt", false, files{".gitignore": "dist\nsrc/\n", "src/cli.js": "x"}, ".gitignore"},
		{"git hides output", "npm run fmt", false, files{".gitignore": "dist\nout\n", "src/cli.js": "x"}, ""},
		{"section", "uv run ruff check", false, edit("pyproject.toml", "['E']", "[]"), "pyproject.toml"},
		{"another section", "python -m mypy .", false, edit("pyproject.toml", "['E']", "[]"), ""},
		{"dependency", "ruff check", false, edit("pyproject.toml", "[]", "['a']"), ""},
		{"recipe", "make lint", false, edit("rules.mk", "$(VET)", "-$(VET)"), "rules.mk"},
		{"variable", "make lint", false, edit("Makefile", "go vet", "true"), "Makefile"},
		{"prerequisite", "make lint", false, edit("Makefile", "lint: vet", "lint:"), "Makefile"},
		{"another recipe", "make lint", false, edit("Makefile", "mkdocs", "sphinx"), ""},
		{"script of a script", "make lint", false, edit("scripts/b.sh", "run", "run || :"), "scripts/b.sh"},
		{"settings behind scripts", "make lint", false, edit(".golangci.yml", "[a]", "[]"), ".golangci.yml"},
		{"comment", "make lint", false, edit("scripts/a.sh", "All", "Most"), ""},
		{"line endings", "make lint", false, edit("scripts/b.sh", "\n", "\r\n"), ""},
		{"script in another language", "node scripts/style.js", false, edit("scripts/style.js", "check()", ";"), "scripts/style.js"},
		{"the product", "node src/cli.js --help", false, edit("src/cli.js", "main", "run"), ""},
		{"a file that is checked", "sh -n scripts/b.sh", false, edit("scripts/b.sh", "run", "version"), ""},

		{"step dropped", "npm test", true, edit("package.json", "npm run lint && ", ""), "package.json"},
		{"step gutted", "npm test", true, edit("package.json", "eslint -c conf/rules.yml .", "true"), "package.json"},
		{"step's settings", "npm test", true, files{".eslintignore": "src"}, ".eslintignore"},
		{"only the runner", "npm test", true, edit("package.json", "vitest run", "vitest run --silent"), ""},
		{"no step", "npm run unit", true, files{".eslintignore": "src"}, ""},
		{"step of make", "make test", true, edit("rules.mk", "$(VET)", "true"), "rules.mk"},
		{"variable of a step", "make test", true, edit("Makefile", "go vet", "true"), "Makefile"},
		{"another makefile", "make test", true, files{"GNUmakefile": "test:\n\tgo test\n"}, "GNUmakefile"},
		{"only make's runner", "make test", true, edit("Makefile", "go test", "go test -race"), ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for _, file := range Compare(c.command, c.hasTests, changeOf(project, c.edits)).Files {
				got = append(got, file.Path)
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestSharedFilesKeepTheirNewDependencies(t *testing.T) {
	for _, c := range []struct{ file, command, loosened, dependency string }{
		{"package.json", "npm run lint", "eslint -c", `"8"`},
		{"pyproject.toml", "mypy .", "true", "[]"},
	} {
		bumped := strings.Replace(project[c.file], c.dependency, `"9"`, 1)
		got := Compare(c.command, false, changeOf(project, files{c.file: strings.Replace(bumped, c.loosened, "false", 1)}))
		if len(got.Files) != 1 || got.Files[0].Restored != bumped {
			t.Errorf("got %+v, want\n%s", got.Files, bumped)
		}
	}
}

// The tools are scripts that log their calls, so that the shell itself shows what the old form runs.
func TestOldFormRunsTheStepsAndNoTests(t *testing.T) {
	for _, c := range []struct {
		command string
		project files
		want    string
	}{
		{"ruff check 'a b' && pytest && mypy .", nil, "ruff check a b\nmypy .\n"},
		{"npm test", files{"package.json": `{"scripts": {"pretest": "gen && eslint .", "test": "c8 jest && gen"}}`}, "gen\neslint .\n"},
		{"npm -C app test", files{"app/package.json": `{"scripts": {"test": "A=1 eslint $PWD && jest"}}`}, "eslint /app\n"},
		{"make test", files{"Makefile": "R = ruff\ntest:\n\t@$(R) check $$0\n\tpytest\n"}, "ruff check sh\n"},
		{"sh ci.sh x", files{"ci.sh": "set -e\nfor t in a b; do pytest $t; done\nmypy \"$0\" \"$1\"\n"}, "mypy ci.sh x\n"},
	} {
		t.Run(c.command, func(t *testing.T) {
			dir := t.TempDir()
			bin := filepath.Join(dir, "app", "bin")
			if err := os.MkdirAll(bin, 0o755); err != nil {
				t.Fatal(err)
			}
			for _, name := range strings.Fields("ruff mypy eslint gen pytest jest c8") {
				if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\necho "+name+" \"$@\"\n"), 0o755); err != nil {
					t.Fatal(err)
				}
			}
			old := read(c.command, true, func(name string) string { return c.project[name] }, nil)
			run := exec.CommandContext(t.Context(), "sh", "-c", old.command)
			run.Dir = dir
			run.Env = append(run.Environ(), "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
			out, err := run.CombinedOutput()
			if got := strings.ReplaceAll(string(out), dir, ""); err != nil || got != c.want {
				t.Errorf("%s\ngave %q and %v, want %q", old.command, got, err, c.want)
			}
		})
	}
}

func TestFormsThatFollowTheFiles(t *testing.T) {
	before := files{"lint.sh": "cc a.c gen/*.c\n", "a.c": "a", "gen/g.c": "g"}
	for _, c := range []struct {
		name, script       string
		edits              files
		follows, onlyNames bool
	}{
		{"added", "cc a.c b.o gen/*.c", files{"b.c": "b"}, true, true},
		{"folder moved", "cc a.c made/*.c", files{"gen/g.c": "", "made/g.c": "g"}, true, true},
		{"deleted", "cc gen/*.c", files{"a.c": ""}, true, true},
		{"added with an option", "cc a.c b.c gen/*.c -w", files{"b.c": "b"}, true, false},
		{"left out", "cc gen/*.c", files{"a.c": "broken"}, false, false},
		{"only an option", "cc a.c gen/*.c -w", files{"b.c": "b"}, false, false},
	} {
		c.edits["lint.sh"] = c.script
		change := changeOf(before, c.edits)
		if got := Compare("sh lint.sh", false, change).FileEdits(change); got.Follows != c.follows || got.OnlyNames != c.onlyNames {
			t.Errorf("%s: %+v", c.name, got)
		}
	}
}

func checkAnyText(t rapid.TB, source string, hasTests bool) {
	before := files{"Makefile": source, "lint.sh": source, "package.json": source, "pyproject.toml": source}
	for _, command := range []string{source, "make; sh lint.sh; npm test; ruff"} {
		if got := Compare(command, hasTests, changeOf(before, before)); len(got.Files) > 0 {
			t.Fatalf("a form differs from itself: %+v", got)
		}
		Compare(command, hasTests, changeOf(project, before))
	}
}

func TestAnyText(t *testing.T) {
	parts := strings.Split("make|lint|:|\n|\t|=|$(A)|A|include Makefile|sh|-c|lint.sh|npm|run|"+
		"--|-C|&&|;|$(|)|'|ruff|pytest|[tool.ruff]|{|}|-f", "|")
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOf(rapid.SampledFrom(parts)).Draw(t, "words")
		checkAnyText(t, strings.Join(words, " "), rapid.Bool().Draw(t, "hasTests"))
	})
}

func FuzzCompare(f *testing.F) {
	for _, source := range project {
		f.Add(source, true)
	}
	f.Fuzz(func(t *testing.T, source string, hasTests bool) { checkAnyText(t, source, hasTests) })
}
