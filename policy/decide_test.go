package policy

import (
	"path"
	"slices"
	"strings"
	"testing"
)

func situation(bounds Bounds) Situation {
	return Situation{
		Bounds: bounds,
		Denial: func(permission string) string { return permission },
		Exempt: func(name string) bool { return name == "ignored.log" },
		Origin: func(string) Origin { return Committed },
		Locate: func(name string) []string {
			name = path.Clean(name)
			if path.IsAbs(name) || strings.HasPrefix(name, "..") {
				return nil
			}
			return []string{name}
		},
	}
}

func TestCommandsAreSeenThrough(t *testing.T) {
	for want, commands := range map[string][]string{
		"push": {"git -C . push", "a && git push", "env X=1 git push", "bash -c 'git push'", "$(git push)", "X=1 /usr/bin/git --no-pager push",
			"echo \"`git push`\"", "(cd a; sudo -u x timeout 5 git pu'sh')", "sh -lc \"eval 'git push'\"", "bash <<E\ngit push\nE",
			"echo git push | sh",
			"if true; then git -c alias.p=push p; fi", "echo main | xargs git push origin", "git push; if ("},
		"commit":       {`git commit -m "push"`, "git commit -m --dry-run", "git cherry-pick abc"},
		"merge":        {"git merge main", "gh pr merge 1"},
		"release":      {"git tag v1", "npm publish", "python3 -m twine upload dist/*", "gh -R a/b release create v1"},
		"dependencies": {"npm install left-pad", "pnpm -F web add x", "go get a.com/b", "pip install x", "cargo add x"},
		"nothing objects": {`echo "git push"`, "git status # git push", "git log --grep push", "cat <<E\ngit push\nE", "git push --dry-run",
			"git tag", "git tag -l 'v*'",
			"git merge --abort", "git merge-base a b", "npm install", "npm ci", "pip install -r requirements.txt", "pip install -e .",
			"command -v git push", "git stash push"},
	} {
		for _, command := range commands {
			if got := Decide(Act{Command: command}, situation(Bounds{})); got.Reason != want {
				t.Errorf("%q: %+v, want %s", command, got, want)
			}
		}
	}
}

func TestWritesAreHeldToTheBounds(t *testing.T) {
	refused := []string{
		"echo x > a.go", "cd src && echo x >> ../a.go", "sed -i s/a/b/ a.go", "perl -pi -e s/a/b/ a.go",
		"rm -f a.go", "mv a.go src/", "cp src/a.go b.go", "a | tee a.go", "git rm a.go",
		"rm -rf .planning", "echo > .planning/goals/g/events.jsonl", "rm .planning/policies/POLICY_LOCK.json",
		"cp x .planning/local/checkout.json", "echo {} | zl hook codex prompt",
	}
	allowed := []string{
		"echo x > src/a.go", "cd src && rm a.go", "(cd /tmp; ls); touch src/b", "sed s/a/b/ a.go", "cp a.go /tmp/", "cp a.go src",
		"go test > /dev/null 2>&1", "a > ignored.log", "rm -rf __pycache__ .pytest_cache coverage.out", `a > "$OUT"`,
		"echo x > .planning/workflows/w/PLAN.md", "echo x > .planning/goals/contracts.json", "cat .planning/workflows/w/events.jsonl",
	}
	for _, command := range slices.Concat(refused, allowed) {
		got := Decide(Act{Command: command}, situation(Bounds{Allow: []string{"src/**"}}))
		if got.Blocked() != slices.Contains(refused, command) {
			t.Errorf("%q: %+v", command, got)
		}
	}
}
