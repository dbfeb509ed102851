package survey

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/export/cijob"
	"github.com/zl/zl/planning"
)

// JobFor works out what a CI job needs for a project's files. prefix is the project's folder in its repository.
func JobFor(source Source, prefix string, checks map[string]planning.Check) cijob.Job {
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return source.Files.Get(name) != "" })
	}
	// version names the file that pins a language's version, if the project has one.
	version := func(input, otherwise string, files ...string) string {
		if at := slices.IndexFunc(files, func(name string) bool { return has(name) }); at >= 0 {
			return input + "-file: " + quoted(prefix+files[at])
		}
		return input + ": " + quoted(otherwise)
	}
	job := cijob.Job{Prefix: prefix, Installs: Installs(source.Files, prefix)}
	need := func(isUsed bool, image, action, with string) {
		if isUsed {
			job.Platforms = append(job.Platforms, cijob.Platform{Image: image, Action: action, With: with})
		}
	}
	isPython := slices.ContainsFunc(source.Files.Paths(), func(name string) bool { return strings.HasSuffix(name, ".py") }) &&
		anyCheckRuns(checks, `\b(python3?|pytest|uv|poetry|tox)\b`)
	need(has("go.mod", "go.work"), "golang:1", "actions/setup-go@v5", version("go-version", "stable", "go.work", "go.mod"))
	need(has("package.json"), "node:lts", "actions/setup-node@v4", version("node-version", "lts/*", ".nvmrc", ".node-version"))
	need(isPython, "python:3", "actions/setup-python@v5", version("python-version", "3.x", ".python-version"))
	need(has("Cargo.toml"), "rust:1", "", "")
	need(has("pom.xml"), "maven:3", "", "")
	need(has("build.gradle", "build.gradle.kts"), "gradle:jdk21", "", "")
	need(has("Gemfile"), "ruby:3", "ruby/setup-ruby@v1", "ruby-version: ruby")
	need(has("composer.json"), "composer:2", "", "")

	install := func(isNeeded bool, command string) {
		if isNeeded {
			job.Installs = append(job.Installs, inFolder(prefix, command))
		}
	}
	managesPython := has("uv.lock", "poetry.lock")
	install(has("package.json") && !has("package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"), "npm install --no-package-lock")
	install(has("uv.lock"), "{ command -v uv || python3 -m pip install uv; } && uv sync --locked")
	install(has("poetry.lock"), "{ command -v poetry || python3 -m pip install poetry; } && poetry install")
	install(isPython && !managesPython && strings.Contains(source.Read("pyproject.toml"), "[project]"), "python3 -m pip install -e .")
	install(!managesPython && anyCheckRuns(checks, `\bpytest\b`), "python3 -m pip install pytest")
	install(has("Gemfile"), "bundle install")
	install(has("composer.json"), "composer install --no-interaction")
	return job
}

func anyCheckRuns(checks map[string]planning.Check, program string) bool {
	pattern := regexp.MustCompile(program)
	for _, check := range checks {
		if pattern.MatchString(check.Run) {
			return true
		}
	}
	return false
}

// quoted writes a YAML string.
func quoted(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }
