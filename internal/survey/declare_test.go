package survey

import (
	"slices"
	"strings"
	"testing"

	"github.com/zl/zl/internal/git"
)

func TestChecksToDeclare(t *testing.T) {
	const tested = `"scripts": {"test": "node --test"}`
	cases := []struct {
		name      string
		files     map[string]string
		installed string
		// want has a line for each check: its name, command and paths.
		want []string
	}{
		{
			name: "npm packages, one of them built",
			files: map[string]string{
				"package.json":        `{"workspaces": ["p/*"], "scripts": {"test": "npm test --workspaces"}}`,
				"p/app/package.json":  `{"name": "app", "dependencies": {"core": "*"}, ` + tested + `}`,
				"p/core/package.json": `{"name": "core", "main": "dist/i.js", "scripts": {"build": "tsc"}}`,
				"p/web/package.json":  `{"name": "web", ` + tested + `}`,
				"p/web/i.js":          `import "util/x"`,
				"p/util/package.json": `{"name": "util"}`,
			},
			want: []string{
				"test-p-app | cd p/app && npm --prefix ../core run build && npm test | ** p/app p/core !p/util !p/web",
				"test-p-web | cd p/web && npm test | ** p/util p/web !p/app !p/core",
			},
		},
		{
			name: "a root script that does its own work",
			files: map[string]string{
				"package.json":   `{"workspaces": ["a", "b"], "scripts": {"test": "vitest run"}}`,
				"a/package.json": `{` + tested + `}`,
				"b/package.json": `{` + tested + `}`,
			},
			want: []string{"test | npm test | **"},
		},
		{
			name: "pnpm with turbo",
			files: map[string]string{
				"package.json":        `{"scripts": {"test": "turbo run test"}}`,
				"pnpm-workspace.yaml": "packages: ['*', '!c']",
				"a/package.json":      `{"name": "a", ` + tested + `}`,
				"b/package.json":      `{"name": "b"}`,
				"c/package.json":      `{"name": "c", ` + tested + `}`,
			},
			want: []string{"test-a | pnpm exec turbo run test --filter=a | ** a !b"},
		},
		{
			name: "go.work",
			files: map[string]string{
				"go.work":       "use (\n./api\n./lib\n)\n",
				"api/go.mod":    "module x/api",
				"api/a_test.go": `import "x/lib/sum"`,
				"lib/go.mod":    "module x/lib",
				"lib/l_test.go": "",
			},
			want: []string{"test-api | cd api && go test ./... | **", "test-lib | cd lib && go test ./... | ** lib !api"},
		},
		{
			name: "Cargo",
			files: map[string]string{
				"Cargo.toml":     "[workspace]\nmembers = ['c/*']",
				"c/a/Cargo.toml": "[package]\nname = 'a'\n[dev-dependencies]\nb.workspace = true",
				"c/a/src/lib.rs": "#[test]",
				"c/b/Cargo.toml": "[package]\nname = 'b'",
				"c/d/Cargo.toml": "[package]\nname = 'd'",
			},
			want: []string{"test-c-a | cargo test -p a | ** c/a c/b !c/d"},
		},
		{
			name: "uv workspace",
			files: map[string]string{
				"pyproject.toml":      "[tool.uv.workspace]\nmembers = ['p/*']\n[dependency-groups]\ndev = ['pytest']",
				"p/a/pyproject.toml":  "[project]\nname = 'a'\ndependencies = ['My_B>=1']",
				"p/a/tests/test_a.py": "",
				"p/b/pyproject.toml":  "[project]\nname = 'my-b'",
				"p/b/tests/test_b.py": "",
			},
			installed: "uv",
			want:      []string{"test-p-a | uv run --all-packages pytest p/a | **", "test-p-b | uv run --all-packages pytest p/b | ** p/b !p/a"},
		},
		{
			name:      "uv",
			files:     map[string]string{"uv.lock": "", "pyproject.toml": "[dependency-groups]\ntests = ['pytest']", "test_a.py": ""},
			installed: "uv",
			want:      []string{"test | uv run --group tests pytest | **"},
		},
		{
			name:      "uv, for one who does not use it",
			files:     map[string]string{"uv.lock": "", "pyproject.toml": "[dependency-groups]\ntests = ['pytest']", "test_a.py": ""},
			installed: "uv pytest",
			want:      []string{"test | python3 -m pytest | **"},
		},
		{
			name:      "poetry",
			files:     map[string]string{"poetry.lock": "", ".venv/pyvenv.cfg": "home", "test_a.py": ""},
			installed: "poetry",
			want:      []string{"test | poetry run pytest | **"},
		},
		{
			name:  "an environment whose manager is not installed",
			files: map[string]string{"uv.lock": "", ".venv/pyvenv.cfg": "home", "test_a.py": ""},
			want:  []string{`test | PATH="$PWD/.venv/bin:$PATH" python3 -m pytest | **`},
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			source := Source{
				Read:      func(name string) string { return c.files[name] },
				Installed: func(program string) bool { return slices.Contains(strings.Fields(c.installed), program) },
			}
			for name := range c.files {
				source.Files = source.Files.With([]git.File{{Path: name, Blob: "1"}})
			}
			var got []string
			for name, check := range ChecksToDeclare(source) {
				got = append(got, strings.Join([]string{name, check.Run, strings.Join(check.Paths, " ")}, " | "))
			}
			slices.Sort(got)
			if !slices.Equal(got, c.want) {
				t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(c.want, "\n"))
			}
		})
	}
}
