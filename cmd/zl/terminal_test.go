//go:build unix

package main

import (
	"io"
	"strings"
	"testing"

	"github.com/creack/pty"
)

// typed runs a command at a terminal, with the answers typed ahead, and returns the screen.
func (r repository) typed(script, answers string) string {
	r.Helper()
	cmd := r.command(script + "; echo exit $?")
	terminal, err := pty.Start(cmd)
	if err != nil {
		r.Skipf("needs a pseudo-terminal: %v", err)
	}
	defer terminal.Close()
	// The end of input follows, so that a question too many cannot hang the test.
	if _, err := io.WriteString(terminal, answers+"\x04\x04\x04"); err != nil {
		r.Fatal(err)
	}
	screen, _ := io.ReadAll(terminal) // it ends with an error when the command does
	if err := cmd.Wait(); err != nil {
		r.Fatal(err)
	}
	return strings.ReplaceAll(string(screen), "\r\n", "\n")
}

func TestSmallFixAtATerminal(t *testing.T) {
	r := newRepository(t, "shell")
	screen := r.typed("zl debug --intent fix", "")
	r.expect(screen, "\x1b[33mnot done: nothing changed\x1b[0m\nnext: make the change, then: zl check", "exit 0")
	screen = r.typed("zl workflow status --full", "")
	r.expect(screen, "\x1b[32mPASS\x1b[0m context, codebase, graph, privacy, interaction-policy, authorization")

	r.sh("sed -i.bak s/50000/30000/ src/refund.sh && rm src/*.bak")
	screen = r.typed("NO_COLOR=1 zl check", "")
	r.expect(screen, "next: zl workflow complete", "exit 0")
	if strings.Contains(screen, "\x1b[3") {
		t.Errorf("colours despite NO_COLOR:\n%q", screen)
	}

	screen = r.typed("zl workflow complete --no-color", "n\n")
	r.expect(screen, "| -limit=50000", "| +limit=30000", "Accept this result?", "exit 1")
	screen = r.typed("zl workflow complete", "y\n")
	r.expect(screen, "workflow complete debug-", "exit 0")
	r.expect(r.sh("zl completion-check"), "accepted this result (observed)", "asked for this work (observed)")
}

func TestAnAgentsTerminalIsNotTheUsers(t *testing.T) {
	r := newRepository(t, "shell")
	r.expect(r.typed("CLAUDECODE=1 zl debug x --intent fix --no-color", ""), "needs the user", "nothing shows that the user asked")
	r.expect(r.typed("GEMINI_CLI=1 zl workflow accept", "y\n"), "only the user can", "exit 1")
}

func TestWaiversAreAskedItemByItem(t *testing.T) {
	r := newRepository(t, "shell")
	r.sh(startFix + " --allow src && touch a.sh b.sh")
	screen := r.typed("zl workflow waive scope", "y\nn\nneeded for the fix\n")
	r.expect(screen, "a.sh: added", "b.sh: added", "waived scope", "exit 0")
	r.expect(r.sh("zl gate-check; true"),
		"FAIL scope",
		"a.sh: added, but the allowed paths are src (waived)",
		"b.sh: added, but the allowed paths are src\n",
	)

	r.expect(r.typed("zl workflow waive scope --reason also", "y\n"), "exit 0")
	r.expect(r.sh("zl gate-check; true"), "WAIVED_WITH_RISK scope waived by the user (observed)")
}

func TestCompleteOffersToWaiveChangedTests(t *testing.T) {
	r := newRepository(t, "shell")
	r.sh(startFix)
	r.sh("echo '# raised' >> src/refund.sh && echo true > run-tests.sh")
	r.sh("zl check; true")
	screen := r.typed("zl workflow complete --no-color", "y\nthe rule is gone\ny\n")
	r.expect(screen, "| +true", "Waive this finding?", "workflow complete w", "exit 0")
}

func TestOneYesAtATerminalCoversTheChangedTestsItLists(t *testing.T) {
	r := newRepository(t, "fees")
	r.sh("zl execute-phase 'double the fee' --source user-message --id w")
	r.sh("zl workflow continue --gate plan --note 'Double the fee.'")
	r.sh("sed -i.bak 's|/ 100|/ 50|; s/!= 1 /!= 2 /' fee.go fee_test.go && rm *.bak")
	r.expect(r.typed("zl check", ""), "next: zl workflow complete", "exit 1")
	r.expect(r.typed("zl accept", "n\n"), "it now expects 2, not 1", "nothing was accepted", "exit 1")
	r.expect(r.typed("zl workflow complete", "y\n"), "it now expects 2, not 1", "workflow complete w", "exit 0")
}

func TestInitAsksAtATerminal(t *testing.T) {
	r := newRepository(t, "go")
	r.sh("rm -r .planning project.manifest.yml")
	screen := r.typed("zl init --rag none", "frontend-app\n2\n")
	r.expect(screen, "What kind of project", "template frontend-app", "Document policy: strict", "exit 0")
}

func TestProgressIsLive(t *testing.T) {
	r := newRepository(t, "shell")
	r.sh("echo 'echo half way; sleep 1' > run-tests.sh && git commit -qam slow")
	r.expect(r.typed("zl check", ""), "s: half way", "exit 0")
}
