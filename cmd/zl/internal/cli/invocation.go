package cli

import (
	"bufio"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/internal/migrate/zhulong"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// invocation is one run of a command.
type invocation struct {
	*output
	ctx     context.Context
	flags   *cli.Command
	stdin   *os.File
	answers *bufio.Reader
}

func str(name, usage string, aliases ...string) cli.Flag {
	return &cli.StringFlag{Name: name, Usage: usage, Aliases: aliases}
}

func list(name, usage string, aliases ...string) cli.Flag {
	return &cli.StringSliceFlag{Name: name, Usage: usage, Aliases: aliases}
}

func toggle(name, usage string) cli.Flag { return &cli.BoolFlag{Name: name, Usage: usage} }

func idFlag() cli.Flag {
	return str("id", "the workflow's `ID`, if not the active one", "workflow", "workflowId")
}

func strictFlag() cli.Flag { return toggle("strict", "turn warnings into blocks") }

func consentFlags(more ...cli.Flag) []cli.Flag {
	return append(more,
		str("source", "`user-message`, if this is in direct reply to the user; not needed at a terminal"),
		str("request", "the user's own `WORDS`"),
		str("source-message-id", "the `ID` of the user's message"))
}

func (in *invocation) dir() string { return cmp.Or(in.flags.String("target"), ".") }

// with opens the project for a command.
func with(run func(*invocation, *govern.Project) error) func(*invocation) error {
	return func(in *invocation) error {
		p, err := govern.Open(in.ctx, in.dir())
		if err != nil {
			return err
		}
		defer p.Close()
		p.Strict, p.Notify, p.Watch = in.flags.Bool("strict"), func(message string) { in.note("%s", message) }, in.watch
		if in.command == "migrate" || !p.AwaitsMigration() {
			return run(in, p)
		}
		if group, _, _ := strings.Cut(in.command, " "); zhulong.Governs(p.Store) && slices.Contains([]string{"workflow", "evidence", "policy", "cockpit"}, group) {
			return zhulong.Refusal()
		}
		if err = run(in, p); !fault.Is(err, "not_migrated") {
			in.note("Zhulong set this project up; zl migrate moves it over")
		}
		return err
	}
}

// words returns the arguments as one text.
func (in *invocation) words() string {
	return strings.TrimSpace(strings.Join(in.flags.Args().Slice(), " "))
}

func (in *invocation) id() string { return in.flags.String("id") }

// items returns a list flag's values, split at commas. It is nil only if the flag was not given.
func (in *invocation) items(name string) []string {
	if !in.flags.IsSet(name) {
		return nil
	}
	items := []string{}
	for _, value := range in.flags.StringSlice(name) {
		items = append(items, glob.Split(value)...)
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

// choose returns the valid value that given spells, in any letter case. The empty value stays empty.
func choose(what, given string, valid ...string) (string, error) {
	fold := func(s string) string { return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(s)), "_", "-") }
	if i := slices.IndexFunc(valid, func(v string) bool { return fold(v) == fold(given) }); i >= 0 {
		return valid[i], nil
	}
	if given == "" {
		return "", nil
	}
	return "", fault.Usage("unknown %s %q; %s", what, given, text.Choices(given, valid))
}

// require is choose for a value that must be given.
func require(what, given string, valid ...string) (string, error) {
	if given == "" {
		return "", fault.Usage("name the %s: %s", what, strings.Join(valid, ", "))
	}
	return choose(what, given, valid...)
}

// word gathers what the user said. fallback stands in for --request.
func (in *invocation) word(fallback string) (govern.Word, error) {
	source, err := choose("--source", in.flags.String("source"), "user-message")
	return govern.Word{Relayed: source != "", Observed: in.atTerminal(), Text: cmp.Or(in.flags.String("request"), fallback),
		MessageID: in.flags.String("source-message-id"), Sign: in.signer()}, err
}

// path turns a path as it was typed into a project path. It may be relative to
// the current folder or to the project's root.
func (in *invocation) path(p *govern.Project, typed string) (string, error) {
	if typed == "" {
		return "", nil
	}
	fromHere, err := filepath.Abs(typed)
	if err != nil {
		return "", err
	}
	inside, outsideErr := p.Store.Inside(fromHere)
	_, missing := os.Stat(fromHere)
	explicit := strings.HasPrefix(typed, "./") || strings.HasPrefix(typed, "../")
	if filepath.IsAbs(typed) || outsideErr == nil && (missing == nil || explicit) {
		return inside, outsideErr
	}
	return p.Store.Inside(p.Store.Path(typed))
}

// sources lets a cited document, such as ../docs/a.md:3, be named from the current folder.
func (in *invocation) sources(p *govern.Project, typed []string) []string {
	for i, source := range typed {
		file, _, _ := strings.Cut(source, ":")
		if name, err := in.path(p, file); err == nil && name != "" && p.Store.Exists(name) {
			typed[i] = name + source[len(file):]
		}
	}
	return typed
}

func (in *invocation) wrote(p *govern.Project, names ...string) {
	for _, name := range names {
		in.say("write %s", p.Store.Path(name))
	}
}

func (in *invocation) listWritten(store *planning.Store, written []planning.Written) {
	for _, file := range written {
		in.say("%s %s", file.Action, store.Path(file.Path))
	}
}

const noHeavyRefresh = "heavy refresh executed: no"
