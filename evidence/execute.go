package evidence

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/zl/zl/evidence/internal/report"
	"github.com/zl/zl/evidence/internal/runners"
	"github.com/zl/zl/internal/base/process"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/planning"
)

const (
	maxLog   = 16 << 20
	maxTail  = 8 << 10
	keptLogs = 100
)

// RunningIn is the variable that tells a check's processes which project is being checked.
const RunningIn = "ZL_CHECKING"

type execution struct {
	label   string
	check   planning.Check
	command string
	dir     string
	env     runners.Env
}

func (r *Runner) has(extension string) bool {
	return slices.ContainsFunc(r.Files, func(f git.File) bool { return strings.HasSuffix(f.Path, extension) })
}

// environment is what a check in the working tree gets.
func (r *Runner) environment(ctx context.Context) runners.Env {
	if r.env == nil {
		if r.env = git.Environ(); r.has(".go") {
			r.env = runners.FreshGo(ctx, r.env)
		}
	}
	return r.env
}

func (r *Runner) execute(ctx context.Context, e execution) (result, error) {
	scratch, err := os.MkdirTemp("", "zl-run-")
	if err != nil {
		return result{}, err
	}
	defer os.RemoveAll(scratch)
	plan, err := runners.Prepare(e.check, e.command, runners.Place{Dir: e.dir, Scratch: scratch, Cache: r.Temp, Env: e.env.With(RunningIn, r.Repo.Dir)})
	if err != nil {
		return result{}, err
	}
	res := result{ID: time.Now().UTC().Format("20060102T150405.000") + "-" + strings.ToLower(rand.Text()[:4])}
	log, err := r.newLog(res.ID)
	if err != nil {
		return result{}, err
	}
	defer log.Close()
	live, done := r.Watch(e.label, secret.Mask(e.command))
	defer done()
	out := &output{digest: sha256.New(), log: log, live: live}
	job := process.Job{Dir: e.dir, Command: plan.Command, Env: plan.Env, Limit: e.check.Limit(), Stdout: out, Stderr: out}
	finishReport := func() {}
	if plan.Format != "" {
		res.Report = &report.Report{}
		finishReport = collectReport(plan, res.Report, &job)
	}
	exit, err := process.Run(ctx, job)
	finishReport()
	res.ExitCode, res.DurationMS, res.Digest = exit.Code, exit.Duration.Milliseconds(), hex.EncodeToString(out.digest.Sum(nil))
	res.Tail, res.Unbuilt = secret.Mask(out.finish()), out.unbuilt
	if exit.TimedOut {
		res.Stopped = "timed out after " + e.check.Limit().String()
	} else if exit.Interrupted {
		res.Stopped = "interrupted"
	}
	return res, err
}

func (r *Runner) newLog(id string) (*os.File, error) {
	dir := filepath.Dir(r.log(id))
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	prune(dir, 2*keptLogs)
	return os.OpenFile(r.log(id), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

// prune keeps the newest files of a cache folder.
func prune(dir string, keep int) {
	entries, _ := os.ReadDir(dir)
	if len(entries) <= keep {
		return
	}
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files[min(keep, len(files)):] {
		_ = os.Remove(filepath.Join(dir, file.Name()))
	}
}

// collectReport arranges for the job's report to be read into tests by the time
// the returned function has been called.
func collectReport(plan runners.Plan, tests *report.Report, job *process.Job) (finish func()) {
	if plan.Glob != "" {
		before := reportFiles(plan)
		return func() { readFresh(plan, before, tests) }
	}
	reader, writer := io.Pipe()
	shown := job.Stdout
	if plan.Format == report.GoJSON {
		shown = &goText{to: shown}
	}
	job.Stdout = io.MultiWriter(writer, shown)
	var reading sync.WaitGroup
	reading.Go(func() {
		tests.Read(plan.Format, reader)
		_, _ = io.Copy(io.Discard, reader)
	})
	return func() {
		_ = writer.Close()
		reading.Wait()
	}
}

func reportFiles(plan runners.Plan) map[string]fs.FileInfo {
	files := map[string]fs.FileInfo{}
	base, pattern := doublestar.SplitPattern(path.Clean(plan.Glob))
	if !filepath.IsAbs(base) {
		base = filepath.Join(plan.GlobDir, base)
	}
	names, _ := doublestar.Glob(os.DirFS(base), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	for _, name := range names {
		if info, err := os.Stat(filepath.Join(base, name)); err == nil {
			files[filepath.Join(base, name)] = info
		}
	}
	return files
}

// readFresh reads the report files that the run wrote, and no leftover ones.
func readFresh(plan runners.Plan, before map[string]fs.FileInfo, tests *report.Report) {
	var fresh []string
	for name, now := range reportFiles(plan) {
		if old := before[name]; old == nil || !os.SameFile(old, now) || !old.ModTime().Equal(now.ModTime()) || old.Size() != now.Size() {
			if report.TooLarge(now.Size()) {
				tests.Incomplete = report.ErrTooLarge.Error()
				return
			}
			fresh = append(fresh, name)
		}
	}
	slices.Sort(fresh)
	for _, name := range fresh {
		file, err := os.Open(name)
		if err != nil {
			tests.Incomplete = "the report cannot be opened"
			return
		}
		tests.Read(plan.Format, file)
		_ = file.Close()
	}
	switch {
	case len(fresh) > 0:
	case len(before) > 0:
		tests.Incomplete = "the report at " + plan.Glob + " is left over from an earlier run"
	default:
		tests.Incomplete = "the run wrote no test report"
	}
}

// output takes in any amount of a command's output in constant memory.
type output struct {
	mutex   sync.Mutex
	digest  hash.Hash
	log     io.Writer
	live    io.Writer
	size    int64
	tail    []byte
	unbuilt bool
}

func (o *output) Write(p []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.digest.Write(p)
	// A full disk or a closed terminal must not change the check's result.
	_, _ = o.live.Write(p)
	if o.size += int64(len(p)); o.size <= maxLog {
		_, _ = o.log.Write(p)
		o.unbuilt = o.unbuilt || report.LooksUnbuilt(string(o.tail[max(len(o.tail)-64, 0):])+string(p))
	}
	o.tail = append(o.tail, p[max(len(p)-maxTail, 0):]...)
	if len(o.tail) > 2*maxTail {
		o.tail = o.tail[:copy(o.tail, o.tail[len(o.tail)-maxTail:])]
	}
	return len(p), nil
}

func (o *output) finish() (tail string) {
	if o.size > maxLog {
		_, _ = io.WriteString(o.log, "\n[zl left out the middle of a very long output]\n"+string(o.tail))
	}
	return strings.ToValidUTF8(string(o.tail), "")
}

// goText turns go test -json back into the text that people know.
type goText struct {
	to      io.Writer
	partial []byte
}

func (g *goText) Write(p []byte) (int, error) {
	g.partial = append(g.partial, p...)
	var plain []byte
	for {
		end := bytes.IndexByte(g.partial, '\n') + 1
		if len(g.partial) > 1<<20 {
			end = cmp.Or(end, len(g.partial))
		}
		if end == 0 {
			break
		}
		if event, ok := report.ParseGoEvent(g.partial[:end]); !ok {
			plain = append(plain, g.partial[:end]...)
		} else if !strings.HasPrefix(event.Output, "=== ") {
			plain = append(plain, event.Output...)
		}
		g.partial = g.partial[end:]
	}
	_, err := g.to.Write(plain)
	return len(p), err
}
