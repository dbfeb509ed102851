package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/schemas"
)

// scriptCommands are the words that scenarios use besides testscript's own.
func scriptCommands() map[string]func(*testscript.TestScript, bool, []string) {
	must := func(run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
		return func(ts *testscript.TestScript, negated bool, args []string) {
			if negated {
				ts.Fatalf("this command cannot be negated")
			}
			run(ts, args)
		}
	}
	return map[string]func(*testscript.TestScript, bool, []string){
		// zl ARGS runs zl. Negated, it must exit 1: a crash or a usage error is no refusal.
		"zl": func(ts *testscript.TestScript, negated bool, args []string) {
			exits(ts, append([]string{map[bool]string{false: "0", true: "1"}[negated], "zl"}, args...))
		},
		"exits":   must(exits),
		"project": must(project),
		"git":     must(func(ts *testscript.TestScript, args []string) { ts.Check(ts.Exec("git", args...)) }),
		"commit":  must(commit),
		"replace": must(replace),
		"write":   must(func(ts *testscript.TestScript, args []string) { write(ts, args[0], unescape(args[1])) }),
		"append": must(func(ts *testscript.TestScript, args []string) {
			write(ts, args[0], ts.ReadFile(args[0])+unescape(args[1]))
		}),
		// start [ARGS] starts a fix that the user asked for, and puts its id in $ID.
		"start": must(func(ts *testscript.TestScript, args []string) {
			exits(ts, append([]string{"0", "zl", "debug", "the refund limit is wrong", "--intent", "fix", "--source", "user-message"}, args...))
			capture(ts, []string{"ID", `^workflow (\S+)`})
		}),
		"accept": must(func(ts *testscript.TestScript, _ []string) {
			exits(ts, []string{"0", "zl", "workflow", "accept", "--source", "user-message", "--request", "looks good"})
		}),
		// blocked GATE [PATTERN] requires that completion-check fails, and that GATE is among the causes.
		"blocked": must(func(ts *testscript.TestScript, args []string) { verdict(ts, "1", "FAIL", args) }),
		// passes GATE [PATTERN] requires that GATE passes, whatever the others do.
		"passes":   must(func(ts *testscript.TestScript, args []string) { verdict(ts, "any", "PASS", args) }),
		"eligible": must(func(ts *testscript.TestScript, _ []string) { verdict(ts, "0", "completion", []string{"eligible"}) }),
		// hook EVENT [FIELDS] sends Claude Code's hook a payload with those JSON fields, and typed TEXT a prompt.
		"hook": must(hook),
		"typed": must(func(ts *testscript.TestScript, args []string) {
			hook(ts, []string{"prompt", `"prompt": ` + strconv.Quote(args[0])})
		}),
		"capture": must(capture),
		"json":    must(jsonField),
		"stored":  must(validateStored),
		"digest":  must(digestTree),
	}
}

// exits CODE PROGRAM ARGS runs a program and checks its exit code.
func exits(ts *testscript.TestScript, args []string) {
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	if ts.Check(err); args[0] != "any" && strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func verdict(ts *testscript.TestScript, code, state string, args []string) {
	exits(ts, []string{code, "zl", "completion-check"})
	pattern := "(?m)^" + state + " " + args[0] + `\b.*` + strings.Join(args[1:], "")
	if !regexp.MustCompile(pattern).MatchString(ts.ReadFile("stdout")) {
		ts.Fatalf("no line matches %s", pattern)
	}
}

// project NAME [bare] enters a new repository made from testdata/projects. Unless bare, zl is set up in it.
func project(ts *testscript.TestScript, args []string) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "projects", args[0]+".txtar"))
	ts.Check(err)
	dir := filepath.Join(ts.Getenv("WORK"), "shop")
	ts.Check(os.RemoveAll(dir))
	ts.Check(txtar.Write(archive, dir))
	ts.Check(ts.Chdir(dir))
	ts.Check(ts.Exec("git", "init", "-q", "-b", "main"))
	if !slices.Contains(args, "bare") {
		ts.Check(ts.Exec("zl", "init", "--quiet"))
	}
	commit(ts, nil)
}

func commit(ts *testscript.TestScript, _ []string) {
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-q", "-m", "work"))
}

func unescape(s string) string {
	return strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\t`, "\t", `\uFEFF`, "\uFEFF").Replace(s)
}

func write(ts *testscript.TestScript, name, content string) {
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(name)), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(name), []byte(content), 0o644))
}

// replace FILE OLD NEW edits a file, which must hold OLD.
func replace(ts *testscript.TestScript, args []string) {
	content := ts.ReadFile(args[0])
	if !strings.Contains(content, unescape(args[1])) {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	write(ts, args[0], strings.ReplaceAll(content, unescape(args[1]), unescape(args[2])))
}

// capture NAME PATTERN puts the first group of a match in stdout into a variable.
func capture(ts *testscript.TestScript, args []string) {
	found := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if found == nil {
		ts.Fatalf("no match for %s", args[1])
	}
	ts.Setenv(args[0], found[1])
}

func validate(schema string, data []byte) (any, error) {
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return nil, err
	}
	problems, err := schemas.Validate(schema, value)
	if len(problems) > 0 {
		err = fmt.Errorf("breaks the %s schema: %v", schema, problems)
	}
	return value, err
}

// json PATH PATTERN validates stdout as the envelope, and matches a field. In a list, a step is an index or an item's id.
func jsonField(ts *testscript.TestScript, args []string) {
	value, err := validate("cli-output", []byte(ts.ReadFile("stdout")))
	ts.Check(err)
	for step := range strings.SplitSeq(args[0], ".") {
		switch container := value.(type) {
		case map[string]any:
			value = container[step]
		case []any:
			i, err := strconv.Atoi(step)
			if err != nil {
				i = slices.IndexFunc(container, func(item any) bool { object, _ := item.(map[string]any); return object["id"] == step })
			}
			if i < 0 || i >= len(container) {
				ts.Fatalf("no item %s", step)
			}
			value = container[i]
		}
	}
	if got := fmt.Sprint(value); !regexp.MustCompile("(?s)^(?:" + args[1] + ")$").MatchString(got) {
		ts.Fatalf("%s is %s, want %s", args[0], got, args[1])
	}
}

// stored checks every JSON file and every event under .planning against its schema.
func validateStored(ts *testscript.TestScript, _ []string) {
	byName := map[string]string{"events.jsonl": "event", "WORKFLOW_STATE.json": "workflow-state", "AUTHORIZATION.json": "authorization",
		"POLICY_LOCK.json": "policy-lock", "config.json": "config", "checkout.json": "checkout", "conversation.json": "conversation"}
	ts.Check(filepath.WalkDir(ts.MkAbs(".planning"), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "zhulong" {
			return fs.SkipDir
		}
		if err != nil || byName[entry.Name()] == "" {
			return err
		}
		documents := []string{ts.ReadFile(name)}
		if entry.Name() == "events.jsonl" {
			documents = slices.Collect(strings.Lines(documents[0]))
		}
		for _, document := range documents {
			if _, err := validate(byName[entry.Name()], []byte(document)); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		return nil
	}))
}

// digest NAME PATH... puts a digest of files into a variable, or, if it is set already, requires the same digest.
func digestTree(ts *testscript.TestScript, args []string) {
	var parts []string
	for _, root := range args[1:] {
		ts.Check(filepath.WalkDir(ts.MkAbs(root), func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				parts = append(parts, name, ts.ReadFile(name))
			}
			return err
		}))
	}
	if before := ts.Getenv(args[0]); before != "" && before != text.Digest(parts...) {
		ts.Fatalf("%v changed", args[1:])
	}
	ts.Setenv(args[0], text.Digest(parts...))
}

func hook(ts *testscript.TestScript, args []string) {
	fields := append([]string{`"session_id": "s"`, `"cwd": ` + strconv.Quote(ts.MkAbs("."))}, args[1:]...)
	ts.Setenv("PAYLOAD", "{"+strings.Join(fields, ", ")+"}")
	ts.Check(ts.Exec("sh", "-c", `printf %s "$PAYLOAD" | zl hook claude-code `+args[0]))
}
