package deps

import "testing"

func TestKeeps(t *testing.T) {
	const locked = `{"packages": {"": {"version": "1"}, "node_modules/a": {"version": "1"}}}`
	cases := []struct {
		what, name, before, after string
		want                      bool
	}{
		{"a new script", "package.json", `{"dependencies": {"a": "1"}}`, `{"dependencies": {"a": "1"}, "scripts": {"x": "y"}}`, true},
		{"an addition", "package.json", `{"dependencies": {"a": "1"}}`, `{"dependencies": {"a": "1", "b": "1"}}`, true},
		{"a new version", "package.json", `{"dependencies": {"a": "1"}}`, `{"dependencies": {"a": "2"}}`, false},
		{"an override", "package.json", `{}`, `{"overrides": {"a": "2"}}`, false},
		{"a broken list", "package.json", `{}`, `{`, false},
		{"a release", "package-lock.json", locked, `{"packages": {"": {"version": "2"}, "node_modules/a": {"version": "1"}}}`, true},
		{"a new lock", "package-lock.json", locked, `{"packages": {"": {"version": "1"}, "node_modules/a": {"version": "2"}}}`, false},
		{"other line endings", "requirements.txt", "a==1\nb==1\n", "\uFEFFa==1\r\nb==1\r\n", true},
		{"a removal", "requirements.txt", "a==1\nb==1\n", "a==1\n", false},
		{"a new gem version", "Gemfile.lock", "    a (1.0)\n", "    a (1.1)\n", false},
	}
	for _, c := range cases {
		if got := Keeps(c.name, []byte(c.before), []byte(c.after)); got != c.want {
			t.Errorf("%s in %s: got %v", c.what, c.name, got)
		}
	}
}

func TestInstalledBy(t *testing.T) {
	cases := []struct {
		name, command string
		want          bool
	}{
		{"web/package-lock.json", "cd web && npm ci", true},
		{"package.json", "npm run build", false},
		{"package.json", "npm init", false},
		{"requirements-dev.txt", ".venv/bin/pip install -r requirements-dev.txt", true},
		{"uv.lock", "uv run pytest", true},
		{"Gemfile.lock", "npm ci", false},
	}
	for _, c := range cases {
		if got := InstalledBy(c.name, c.command); got != c.want {
			t.Errorf("%s by %q: got %v", c.name, c.command, got)
		}
	}
}
