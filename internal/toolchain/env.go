package toolchain

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Env is a process's environment. The last entry for a name counts.
type Env []string

// Get returns a variable's value.
func (e Env) Get(name string) string {
	for _, entry := range slices.Backward(e) {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}

// With returns the environment with a variable set.
func (e Env) With(name, value string) Env { return append(slices.Clip(e), name+"="+value) }

// Prepend returns the environment with folders put first in a search path, such as PATH.
func (e Env) Prepend(name string, dirs ...string) Env {
	entries := slices.Concat(dirs, filepath.SplitList(e.Get(name)))
	return e.With(name, strings.Join(entries, string(os.PathListSeparator)))
}

func withoutVariables(env Env, names ...string) Env {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(names, name)
	})
}

// CleanEnv returns the environment without what would filter the project's tests or reuse their results.
func CleanEnv(ctx context.Context, project Project, env Env) Env {
	for _, cleaner := range implementing[EnvCleaner]() {
		env = cleaner.CleanEnv(ctx, project, env)
	}
	return env
}
