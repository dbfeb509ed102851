package git

import (
	"context"
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Conversion says how a file's attributes make a checkout differ from what git stores.
type Conversion struct {
	// Filter names the driver that smudges the file.
	Filter string
	// Content says that more than line endings may differ.
	Content bool
	// LineEndings says that those may differ.
	LineEndings bool
}

// Conversions reads the attributes of the named files.
func (r *Repo) Conversions(ctx context.Context, names []string) (map[string]Conversion, error) {
	if len(names) == 0 {
		return nil, nil
	}
	ask := command{dir: r.Dir, stdin: strings.Join(names, "\x00") + "\x00"}
	out, err := ask.run(ctx, "check-attr", "-z", "--stdin", "filter", "working-tree-encoding", "ident", "eol")
	if err != nil {
		return nil, err
	}
	autoCRLF := strings.ToLower(Config(ctx, r.Dir, "core.autocrlf"))
	anyMayGetCRLF := !slices.Contains([]string{"", "false", "input"}, autoCRLF) || runtime.GOOS == "windows" ||
		Config(ctx, r.Dir, "core.eol") == "crlf"
	conversions := map[string]Conversion{}
	for _, name := range names {
		conversions[name] = Conversion{LineEndings: anyMayGetCRLF}
	}
	for answer := range slices.Chunk(records(out), 3) {
		name, attribute, value := answer[0], answer[1], answer[2]
		if value == "unspecified" || value == "unset" {
			continue
		}
		conversion := conversions[name]
		switch attribute {
		case "eol":
			conversion.LineEndings = value == "crlf"
		case "filter":
			conversion.Filter = value
			conversion.Content = true
		default:
			conversion.Content = true
		}
		conversions[name] = conversion
	}
	return conversions, nil
}

// CopyCheckedOut writes a plain file to w as a checkout would give it, without holding it in memory.
func (r *Repo) CopyCheckedOut(ctx context.Context, w io.Writer, file File, conversion Conversion) error {
	_, id := file.Blob.split()
	if kept, err := r.openKept(id, noLimit); err == nil { // it was taken from a working tree
		defer kept.Close()
		_, err = io.Copy(w, kept)
		return err
	}
	scratch, err := os.MkdirTemp("", "zl-checkout-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	file.Path = path.Join(r.Prefix, file.Path)
	settings := []string{"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"}
	// Git LFS would ask its server for an object that this clone lacks, and nothing leaves the machine unasked.
	settings = append(settings, "-c", "lfs.url=file://"+filepath.ToSlash(scratch))
	if smudges(ctx, r.Dir, conversion.Filter) {
		// Otherwise git hands over the stored form when the filter fails.
		settings = append(settings, "-c", "filter."+conversion.Filter+".required=true")
	}
	entry := r.format.indexInfo([]File{file})
	inScratch := command{dir: r.Top, env: []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, "index")}, stdin: entry}
	if _, err := inScratch.run(ctx, append(settings, "update-index", "-z", "--index-info")...); err != nil {
		return err
	}
	into := filepath.Join(scratch, "files")
	inScratch.stdin = ""
	if _, err := inScratch.run(ctx, append(settings, "checkout-index", "--all", "--prefix="+filepath.ToSlash(into)+"/")...); err != nil {
		return err
	}
	content, err := os.Open(filepath.Join(into, file.Path))
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = io.Copy(w, content)
	return err
}

func smudges(ctx context.Context, dir, filter string) bool {
	if filter == "" {
		return false
	}
	return Config(ctx, dir, "filter."+filter+".smudge") != "" || Config(ctx, dir, "filter."+filter+".process") != ""
}
