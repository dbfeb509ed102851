package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
)

type scriptCommand = func(ts *testscript.TestScript, negated bool, args []string)

// scriptCommands are the words that scenarios use besides testscript's own.
func scriptCommands() map[string]scriptCommand {
	return map[string]scriptCommand{
		"zl":       scriptZL,
		"exits":    neverNegated(scriptExits),
		"project":  neverNegated(scriptProject),
		"git":      neverNegated(scriptGit),
		"commit":   neverNegated(scriptCommit),
		"write":    neverNegated(scriptWrite),
		"append":   neverNegated(scriptAppend),
		"replace":  neverNegated(scriptReplace),
		"start":    neverNegated(scriptStart),
		"accept":   neverNegated(scriptAccept),
		"hook":     neverNegated(scriptHook),
		"typed":    neverNegated(scriptTyped),
		"capture":  neverNegated(scriptCapture),
		"blocked":  neverNegated(scriptBlocked),
		"passes":   neverNegated(scriptPasses),
		"eligible": neverNegated(scriptEligible),
		"json":     neverNegated(scriptJSON),
		"stored":   neverNegated(scriptStored),
		"digest":   neverNegated(scriptDigest),
	}
}

func neverNegated(run func(ts *testscript.TestScript, args []string)) scriptCommand {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command cannot be negated")
		}
		run(ts, args)
	}
}

// zl ARGS runs zl. Negated, it must exit 1: a crash or a usage error is no refusal.
func scriptZL(ts *testscript.TestScript, negated bool, args []string) {
	want := "0"
	if negated {
		want = "1"
	}
	requireExit(ts, want, "zl", args...)
}

// exits CODE PROGRAM ARGS runs a program and checks its exit code. CODE may be "any".
func scriptExits(ts *testscript.TestScript, args []string) {
	requireExit(ts, args[0], args[1], args[2:]...)
}

func requireExit(ts *testscript.TestScript, want, program string, args ...string) {
	code := 0
	err := ts.Exec(program, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if want != "any" && strconv.Itoa(code) != want {
		ts.Fatalf("exit code %d, want %s", code, want)
	}
}

// project NAME [bare] enters a new repository made from testdata/projects. Unless bare, zl is set up in it.
func scriptProject(ts *testscript.TestScript, args []string) {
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
	scriptCommit(ts, nil)
}

// git ARGS runs git, which must succeed.
func scriptGit(ts *testscript.TestScript, args []string) {
	ts.Check(ts.Exec("git", args...))
}

// commit commits everything.
func scriptCommit(ts *testscript.TestScript, _ []string) {
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-q", "-m", "work"))
}

// write FILE TEXT writes a file, and makes its folder.
func scriptWrite(ts *testscript.TestScript, args []string) {
	writeInScript(ts, args[0], unescape(args[1]))
}

// append FILE TEXT adds to a file, which must exist.
func scriptAppend(ts *testscript.TestScript, args []string) {
	writeInScript(ts, args[0], ts.ReadFile(args[0])+unescape(args[1]))
}

// replace FILE OLD NEW edits a file, which must hold OLD.
func scriptReplace(ts *testscript.TestScript, args []string) {
	name := args[0]
	old := unescape(args[1])
	content := ts.ReadFile(name)
	if !strings.Contains(content, old) {
		ts.Fatalf("%s does not hold %q", name, args[1])
	}
	writeInScript(ts, name, strings.ReplaceAll(content, old, unescape(args[2])))
}

func unescape(s string) string {
	return strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\t`, "\t", `\uFEFF`, "\uFEFF").Replace(s)
}

func writeInScript(ts *testscript.TestScript, name, content string) {
	path := ts.MkAbs(name)
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	ts.Check(os.WriteFile(path, []byte(content), 0o644))
}

// start [ARGS] starts a fix that the user asked for, and puts its id in $ID.
func scriptStart(ts *testscript.TestScript, args []string) {
	fix := []string{"debug", "the refund limit is wrong", "--intent", "fix", "--source", "user-message"}
	requireExit(ts, "0", "zl", append(fix, args...)...)
	scriptCapture(ts, []string{"ID", `^workflow (\S+)`})
}

// accept records that the user accepts the result.
func scriptAccept(ts *testscript.TestScript, _ []string) {
	requireExit(ts, "0", "zl", "workflow", "accept", "--source", "user-message", "--request", "looks good")
}

// hook EVENT [FIELDS] sends Claude Code's hook a payload with those JSON fields.
func scriptHook(ts *testscript.TestScript, args []string) {
	fields := []string{`"session_id": "s"`, `"cwd": ` + strconv.Quote(ts.MkAbs("."))}
	fields = append(fields, args[1:]...)
	ts.Setenv("PAYLOAD", "{"+strings.Join(fields, ", ")+"}")
	ts.Check(ts.Exec("sh", "-c", `printf %s "$PAYLOAD" | zl hook claude-code `+args[0]))
}

// typed TEXT sends that hook a prompt, as if the user had typed it.
func scriptTyped(ts *testscript.TestScript, args []string) {
	scriptHook(ts, []string{"prompt", `"prompt": ` + strconv.Quote(args[0])})
}

// capture NAME PATTERN puts the first group of a match in stdout into a variable.
func scriptCapture(ts *testscript.TestScript, args []string) {
	found := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if found == nil {
		ts.Fatalf("no match for %s", args[1])
	}
	ts.Setenv(args[0], found[1])
}
