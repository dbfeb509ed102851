package drive

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/zl/zl/internal/agent/drive/logbook"
	"github.com/zl/zl/internal/agent/runtimes"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/process"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/text"
)

// validClients refuses terms under which no round could be played, or a limit that no client could be held to.
func validClients(terms logbook.Terms) error {
	if len(terms.Clients) == 0 {
		return fault.Usage("name the agent with --agent %s, or give --command", strings.Join(runtimes.Drivable(), "|"))
	}
	var missing []string
	for _, client := range terms.Clients {
		headless := headlessOf(client)
		if headless == nil {
			continue
		}
		if terms.MaxCost > 0 && !headless.ReportsCost {
			return fault.Usage("%s reports no cost, so --max-cost could not hold it; give --max-tokens", client.Runtime)
		}
		if _, err := exec.LookPath(headless.Program); err != nil {
			missing = append(missing, headless.Program)
		}
	}
	if len(missing) == len(terms.Clients) {
		return fault.Environment("client_missing", "%s is not on PATH", missing[0]).Then("install it and sign in, or give --command")
	}
	return nil
}

// headlessOf is nil for a client that is a command.
func headlessOf(client logbook.Client) *runtimes.Headless {
	runtime, _ := runtimes.Named(client.Runtime)
	return runtime.Headless
}

func nameOf(client logbook.Client) string { return cmp.Or(client.Runtime, "the command") }

// launch is one start of a client.
type launch struct {
	client logbook.Client
	prompt string
	// log is a path in the user's checkout.
	log   string
	round int
	left  allowance
}

func (w *workplace) runClient(ctx context.Context, l launch) (logbook.End, logbook.Usage, error) {
	file, err := os.OpenFile(w.home.Path(l.log), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return "", logbook.Usage{}, err
	}
	defer file.Close()
	usageFile := file.Name() + ".usage"
	defer os.Remove(usageFile)
	command := w.commandLine(l, usageFile)
	fmt.Fprintf(file, "%s\n\n$ %s\n", l.prompt, command)

	log := &boundedLog{file: file}
	var printed tail
	progress, done := w.watch(fmt.Sprintf("round %d", l.round), nameOf(l.client))
	if l.client.Command == "" {
		progress = io.Discard // the clients print JSON
	}
	exit, err := process.Run(ctx, process.Job{
		Dir:     w.store.Root(),
		Command: command,
		Env:     slices.Concat(w.env, []string{runtimes.DriveVariable + "=" + w.book.ID}, w.variables(l.round)),
		Limit:   min(w.book.Terms.RoundTime, l.left.time),
		Stdin:   strings.NewReader(l.prompt),
		Stdout:  io.MultiWriter(log, &printed, progress),
		Stderr:  log,
	})
	done()
	if err != nil && ctx.Err() == nil {
		return "", logbook.Usage{}, err
	}

	reported := runtimes.ReadAnyOutput(printed)
	if headless := headlessOf(l.client); headless != nil {
		usage, _ := os.ReadFile(usageFile) // most clients write none
		reported = headless.Read(printed, usage)
	}
	usage := logbook.Usage{DurationMS: exit.Duration.Milliseconds(), Tokens: reported.Tokens, Cost: reported.Cost}
	switch {
	case ctx.Err() != nil, exit.TimedOut && l.left.time <= w.book.Terms.RoundTime:
		return logbook.CutShort, usage, nil
	case exit.TimedOut:
		return logbook.Hung, usage, nil
	case exit.Code != 0 || reported.Failed:
		return logbook.Crashed, usage, nil
	}
	return logbook.Finished, usage, nil
}

func (w *workplace) commandLine(l launch, usageFile string) string {
	headless := headlessOf(l.client)
	if headless == nil {
		return l.client.Command
	}
	args := headless.Args(runtimes.Launch{Commands: w.allowedCommands(), Caches: w.caches(), Dollars: l.left.dollars, UsageFile: usageFile})
	return "exec " + shell.Join(slices.Concat([]string{headless.Program}, args, l.client.Args))
}

// allowedCommands lists zl, the commands of the project's checks, and what the user has added.
func (w *workplace) allowedCommands() []string {
	commands := []string{"zl"}
	for _, name := range w.policy.CheckNames() {
		calls, _ := shell.Calls(w.policy.Checks[name].Run) // zl check runs what cannot be read here
		for _, call := range calls {
			// The clients' rules have no way to quote these.
			if command := text.Line(strings.Join(call.Args(), " ")); command != "" && !strings.ContainsAny(command, "(),*") {
				commands = append(commands, command)
			}
		}
	}
	return append(commands, w.book.Terms.AllowCommands...)
}

// caches lists the folders without which a sandboxed client could not build.
func (w *workplace) caches() []string {
	userCache, _ := os.UserCacheDir() // without one, the folder below is not found
	goCache := cmp.Or(w.env.Get("GOCACHE"), filepath.Join(userCache, "go-build"))
	if _, err := os.Stat(goCache); err != nil || !w.store.Exists("go.mod") {
		return nil
	}
	return []string{goCache}
}

// boundedLog keeps a client that prints without end from filling the disk.
type boundedLog struct {
	mutex   sync.Mutex
	file    *os.File
	written int
}

func (l *boundedLog) Write(data []byte) (int, error) {
	const largest = 16 << 20
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.written < largest {
		l.written += len(data)
		_, _ = l.file.Write(data) // a round is worth more than its log
	}
	return len(data), nil
}

// tail keeps the end of an output, where the clients report what they used.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	const kept = 2 << 20
	*t = append(*t, data...)
	if len(*t) > 2*kept {
		*t = slices.Clone((*t)[len(*t)-kept:])
	}
	return len(data), nil
}
