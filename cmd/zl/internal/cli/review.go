package cli

import (
	"cmp"
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/export/ci"
	"github.com/zl/zl/internal/export/cockpit"
	"github.com/zl/zl/internal/govern"
)

func completionCheckCommand() command {
	return command{name: "completion-check", alias: "completion-check", summary: "Say whether the work is done",
		about: "It judges the active workflow, or else the latest; with --base, the whole range under the policy stored there.\n" +
			"It changes no tracked file. In CI, --rerun is the default, and --base is the pull request's target.",
		example: "zl completion-check --base origin/main --rerun",
		flags: []cli.Flag{
			str("base", "judge everything since the merge base with `REF`"),
			toggle("rerun", "trust no recorded run: run the checks and replays here"),
			list("check", "judge only the check `NAME`, leaving the others to other jobs"),
			toggle("require-signed", "count only signed acceptances, waivers and grants"),
			str("sarif", "write the findings to `FILE` as SARIF"), str("junit", "write the gates to `FILE` as JUnit XML"),
			str("markdown", "write a summary to `FILE`, or without one to stdout"),
			idFlag(), strictFlag(), verboseFlag(),
		}, run: with(completionCheck)}
}

func onActions() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// reviewOptions fills in what CI's environment implies.
func (in *invocation) reviewOptions() govern.ReviewOptions {
	options := govern.ReviewOptions{ID: in.id(), Base: in.flags.String("base"), Rerun: in.flags.Bool("rerun"), Only: in.items("check")}
	inCI := onActions() || !slices.Contains([]string{"", "false", "0"}, strings.ToLower(os.Getenv("CI"))) && !insideAgent()
	if !in.flags.IsSet("rerun") {
		options.Rerun = inCI
	}
	if target := cmp.Or(os.Getenv("GITHUB_BASE_REF"), os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME")); target != "" && options.Base+options.ID == "" {
		options.Base = target
	}
	return options
}

func completionCheck(in *invocation, p *govern.Project) error {
	options := in.reviewOptions()
	if options.Base != "" && options.ID != "" {
		return fault.Usage("give --base or --id, not both")
	}
	p.RequireSigned = in.flags.Bool("require-signed")
	markdownOnly := in.flags.String("markdown") == "-" && !in.json
	annotate := onActions() && !in.json && !markdownOnly
	resume := rand.Text()
	if annotate { // the runner would obey a command in a test's output
		in.print("::stop-commands::" + resume)
	}
	quiet := in.quiet
	in.quiet = quiet || markdownOnly
	reviewed, err := p.Review(in.ctx, options)
	if fault.Is(err, "no_workflow") {
		in.say("FAIL workflow-state missing")
	}
	var verdict error
	if err == nil {
		in.showRuns(&reviewed.Checked)
		in.data = reviewed.Report()
		in.showGates(reviewed.Judgement)
		in.say("completion %s", map[bool]string{true: "eligible", false: "blocked"}[reviewed.Verdict.Eligible()])
		verdict = in.conclude(reviewed.Judgement)
	}
	if in.quiet = quiet; annotate {
		in.print("::" + resume + "::")
	}
	if err == nil {
		err = in.writeForCI(ci.Result{Reviewed: reviewed, Prefix: p.Repo.Prefix, Version: version()}, annotate)
	}
	return cmp.Or(err, verdict)
}

func (in *invocation) writeForCI(result ci.Result, annotate bool) error {
	for _, line := range result.Annotations() {
		if annotate {
			in.print(line)
		}
	}
	for _, flag := range []string{"junit", "sarif", "markdown"} {
		name := in.flags.String(flag)
		if name == "" {
			continue
		}
		var data []byte
		var err error
		switch flag {
		case "junit":
			data, err = result.JUnit()
		case "sarif":
			data, err = result.SARIF(in.items("check"))
		default:
			data = []byte(result.Markdown())
		}
		if err == nil && name == "-" {
			in.print(strings.TrimSuffix(string(data), "\n"))
		} else if err = errors.Join(err, os.MkdirAll(filepath.Dir(name), 0o755)); err == nil {
			err = os.WriteFile(name, data, 0o644)
		}
		if err != nil {
			return err
		}
	}
	if summary := os.Getenv("GITHUB_STEP_SUMMARY"); summary != "" && onActions() {
		file, err := os.OpenFile(summary, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
		if err == nil {
			_, err = file.WriteString(result.Markdown())
			err = errors.Join(err, file.Close())
		}
		return err
	}
	return nil
}

// withOptionalValues lets --markdown stand without a file.
func withOptionalValues(args []string) []string {
	if at := slices.Index(options(args), "--markdown"); at >= 0 && (at == len(args)-1 || strings.HasPrefix(args[at+1], "--")) {
		return slices.Concat(args[:at], []string{"--markdown=-"}, args[at+1:])
	}
	return args
}

func cockpitCommands() command {
	return command{name: "cockpit", summary: "Show the record as a page", sub: []command{{
		name: "build", summary: "Write one HTML page that says whether the work can be merged, and why not", example: "zl cockpit build --open",
		about: "It reads only what exists, and the page makes no request.",
		flags: []cli.Flag{toggle("open", "open it in the browser"), str("base", "answer for everything since the merge base with `REF`")}, run: with(buildCockpit),
	}}}
}

func buildCockpit(in *invocation, p *govern.Project) error {
	html, eligible, err := cockpit.Build(in.ctx, p, in.flags.String("base"))
	if err = cmp.Or(err, p.Store.Prepare()); err == nil {
		err = p.Store.Write(cockpit.File, html)
	}
	if err != nil {
		return err
	}
	in.data = struct {
		Output   string `json:"output"`
		Eligible bool   `json:"eligible"`
	}{cockpit.File, eligible}
	in.say("cockpit build %s", map[bool]string{true: "PASS", false: "WARN"}[eligible])
	in.say(noHeavyRefresh)
	in.say("output %s", cockpit.File)
	if !in.flags.Bool("open") {
		return nil
	}
	opener := cmp.Or(os.Getenv("BROWSER"), map[string]string{"darwin": "open", "windows": "explorer"}[runtime.GOOS], "xdg-open")
	if err := exec.Command(opener, p.Store.Path(cockpit.File)).Start(); err != nil {
		return fault.Environment("no_browser", "%s cannot be started", opener).Then("open %s yourself", p.Store.Path(cockpit.File))
	}
	return nil
}
