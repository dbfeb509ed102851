package toolchain

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/zl/zl/internal/toolchain/report"
)

// Results gathers the reports of one run.
type Results struct {
	// Stdout must be given the command's standard output.
	Stdout io.Writer

	// readers has one function for each source. It returns nil if the runner did not run.
	readers []func() *report.Report
	ending  ending
	root    string
	// reports counts the files and streams that were read.
	reports int
	// missing says why a report that was due is not there.
	missing string
}

// Collect starts to gather the plan's reports, and must be called before the command starts.
// The command's standard output is passed on to shown, in a form that people can read.
func (p *Plan) Collect(shown io.Writer) *Results {
	results := &Results{ending: p.ending, root: p.Project.Dir}
	var streams []io.Writer
	for _, source := range p.Sources {
		if source.Glob != "" {
			before := source.files()
			results.readers = append(results.readers, func() *report.Report { return results.readFiles(source, before) })
			continue
		}
		if source.Format.Readable != nil {
			shown = source.Format.Readable(shown)
		}
		stream, finish := source.readStream()
		streams = append(streams, stream)
		results.reports++
		results.readers = append(results.readers, finish)
	}
	// Unwrapped, standard output and standard error can share a pipe, which keeps their order.
	results.Stdout = shown
	if len(streams) > 0 {
		results.Stdout = io.MultiWriter(append(streams, shown)...)
	}
	return results
}

// Finish merges the reports once the command has ended. It returns nil if no runner was due to report and none did.
func (r *Results) Finish() *report.Report {
	var merged *report.Report
	for _, read := range r.readers {
		part := read()
		switch {
		case part == nil:
		case merged == nil:
			merged = part
		default:
			merged.Merge(part)
		}
	}
	if merged != nil {
		merged.Relativise(r.root)
	}
	if r.missing == "" {
		return merged
	}
	if merged == nil {
		return &report.Report{Incomplete: r.missing}
	}
	// After a failure, later runners are not expected to start. Unexplained tells of them.
	if merged.Count(report.Failed) == 0 {
		merged.MarkIncomplete(r.missing)
	}
	return merged
}

func newReport() *report.Report { return report.New(Known().Messages, Runnable) }

func (s Source) readStream() (stream io.Writer, finish func() *report.Report) {
	tests := newReport()
	reader, writer := io.Pipe()
	var reading sync.WaitGroup
	reading.Go(func() {
		tests.Read(s.Format, reader)
		// A parser may stop early, and the command must not block on its output.
		_, _ = io.Copy(io.Discard, reader)
	})
	return writer, func() *report.Report {
		_ = writer.Close()
		reading.Wait()
		return tests
	}
}

func (s Source) files() map[string]fs.FileInfo {
	base, pattern := doublestar.SplitPattern(path.Clean(s.Glob))
	if !filepath.IsAbs(base) {
		base = filepath.Join(s.Dir, base)
	}
	// A bad pattern matches nothing, which is reported as a missing report.
	names, _ := doublestar.Glob(os.DirFS(base), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	files := map[string]fs.FileInfo{}
	for _, name := range names {
		name = filepath.Join(base, name)
		if info, err := os.Stat(name); err == nil {
			files[name] = info
		}
	}
	return files
}

// readFiles reads the report files that the run wrote, and no leftover ones.
func (r *Results) readFiles(s Source, before map[string]fs.FileInfo) *report.Report {
	var written []string
	for name, now := range s.files() {
		if unchanged(before[name], now) {
			continue
		}
		if now.Size() > report.MaxBytes {
			return &report.Report{Incomplete: report.ErrTooLarge.Error()}
		}
		written = append(written, name)
	}
	if len(written) == 0 {
		r.missing = cmp.Or(r.missing, s.whyMissing(len(before) > 0))
		return nil
	}
	r.reports += len(written)
	slices.Sort(written)
	tests := newReport()
	for _, name := range written {
		file, err := os.Open(name)
		if err != nil {
			tests.Incomplete = "the report cannot be opened"
			break
		}
		tests.Read(s.Format, file)
		_ = file.Close()
	}
	return tests
}

func (s Source) whyMissing(hasOldFiles bool) string {
	switch {
	case s.Optional:
		return ""
	case hasOldFiles:
		return "the report at " + s.Glob + " is left over from an earlier run"
	}
	return "the run wrote no test report"
}

func unchanged(old, now fs.FileInfo) bool {
	return old != nil && os.SameFile(old, now) && old.ModTime().Equal(now.ModTime()) && old.Size() == now.Size()
}
