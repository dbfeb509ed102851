package toolchain

import (
	"context"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"
)

// CleanEnv removes the options that filter the tests of a JavaScript runner, stop it early, or rewrite its snapshots.
func (npm) CleanEnv(_ context.Context, _ Project, env Env) Env {
	env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"UPDATE_SNAPSHOT", "NODE_TEST_CONTEXT"}, name) || narrowsNpm(name)
	})
	env = withoutOptions(env, "NODE_OPTIONS", optionSet{
		valued: []string{"--test-name-pattern", "--test-skip-pattern", "--test-shard", "--test-rerun-failures"},
		plain:  []string{"--test-only", "--test-update-snapshots"},
	})
	env = withoutOptions(env, "MOCHA_OPTIONS", optionSet{
		valued: []string{"--grep", "-g", "--fgrep", "-f", "--ignore", "--exclude"},
		plain:  []string{"--invert", "-i", "--bail", "-b", "--dry-run", "--pass-on-failing-test-suite"},
	})
	return withoutOptions(env, "BUN_OPTIONS", optionSet{
		valued: []string{"--test-name-pattern", "-t", "--grep", "--shard", "--path-ignore-patterns"},
		plain:  []string{"--only", "--bail", "--update-snapshots", "-u", "--changed"},
	})
}

// narrowsNpm matches the variables that make a package manager run a script in only some packages.
func narrowsNpm(name string) bool {
	return slices.Contains([]string{"npm_config_filter", "npm_config_workspace", "turbo_affected"}, strings.ToLower(name))
}

// optionSet names options that take the next word as their value, and options that do not.
type optionSet struct{ valued, plain []string }

var optionWord = text.Pattern(`(?:"(?:\\.|[^"\\])*"|'[^']*'|\S)+`)

// withoutOptions removes options from a variable, and leaves the others as they are written.
func withoutOptions(env Env, name string, options optionSet) Env {
	words := optionWord().FindAllString(env.Get(name), -1)
	var kept []string
	for i := 0; i < len(words); i++ {
		option, _, hasValue := strings.Cut(strings.Trim(words[i], `"'`), "=")
		switch {
		case slices.Contains(options.valued, option):
			if !hasValue {
				i++
			}
		case !slices.Contains(options.plain, option):
			kept = append(kept, words[i])
		}
	}
	if len(kept) == len(words) {
		return env
	}
	return env.With(name, strings.Join(kept, " "))
}
