package trace

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/docs/extract"
	"github.com/zl/zl/internal/text"
)

// DefaultIDPattern matches the ids of requirements unless the settings give another.
const DefaultIDPattern = `(?:REQ|CR|FR|NFR|SC|BR)-\d+`

// Requirement is a requirement where its author wrote it.
type Requirement struct {
	// ID is "<feature>/<id>" in the formats whose ids repeat between features.
	ID     string `json:"id"`
	Format string `json:"format"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Text   string `json:"text"`
	Digest string `json:"digest"`
}

// Short is the id without its feature.
func (r Requirement) Short() string { return r.ID[strings.LastIndexByte(r.ID, '/')+1:] }

// SpecFolders lists where other tools keep requirements, beside the document folders.
func SpecFolders() []string {
	return []string{".planning/REQUIREMENTS.md", "openspec/specs", ".kiro/specs", "REQUIREMENTS.md"}
}

// Formats reads requirements in every format that zl knows.
type Formats struct{ generic, gsd, oft, heading, criterion *regexp.Regexp }

// NewFormats prepares to read ids that match pattern.
func NewFormats(pattern string) (*Formats, error) {
	const lead = `^(?:[#>|*\-+\s]|\[[ xX]?\]|\d+[.)])*[\[【]?`
	generic, err := regexp.Compile(lead + `(` + pattern + `)(?:[*\]】]|\s*[:：|]|\s|$)`)
	return &Formats{generic: generic, gsd: regexp.MustCompile(`^[-*] \[[ xX]\] \*\*([A-Z][A-Z0-9]*-\d+)`),
		oft: regexp.MustCompile("^`([A-Za-z]+~\\pL[\\pL\\w.-]*~\\d+)`$"), heading: regexp.MustCompile(`^###\s+Requirement(?:\s*[:：]\s*(.+)|\s+(\d+))`),
		criterion: regexp.MustCompile(`^(\d+)\.\s`)}, err
}

// Read finds the requirements that a document defines.
func (f *Formats) Read(name string, lines []extract.Line) []Requirement {
	var found []Requirement
	feature, section, off := path.Base(path.Dir(name)), "", false
	for i, line := range lines {
		add := func(id, format string, ends func(extract.Line) bool) {
			end := i + 1 + slices.IndexFunc(append(slices.Clip(lines[i+1:min(i+60, len(lines))]), extract.Line{Starts: true, Heading: true, Text: "# "}), ends)
			body := make([]string, 0, end-i)
			for _, l := range lines[i:end] {
				body = append(body, l.Text)
			}
			found = append(found, Requirement{id, format, name, line.Number, text.Clip(extract.Join(lines[i:end]), 500), text.Digest(text.Essence(strings.Join(body, "\n")))[:16]})
		}
		atBlock := func(l extract.Line) bool { return l.Starts || f.generic.MatchString(l.Text) }
		atSection := func(l extract.Line) bool {
			return l.Heading && !strings.HasPrefix(l.Text, "####") || f.oft.MatchString(l.Text)
		}
		off = strings.Contains(line.Text, "oft:off") || off && !strings.Contains(line.Text, "oft:on")
		switch {
		case off:
		case name == ".planning/REQUIREMENTS.md": // deferred items have no box, and the table only repeats ids
			if id := f.gsd.FindStringSubmatch(line.Text); id != nil {
				add(id[1], "gsd", atBlock)
			}
		case strings.HasPrefix(name, "openspec/"):
			if id := f.heading.FindStringSubmatch(line.Text); id != nil && id[1] != "" {
				add(strings.TrimPrefix(path.Dir(name), "openspec/specs/")+"/"+text.Slug(id[1], 80), "openspec", atSection)
			}
		case strings.HasPrefix(name, ".kiro/"):
			if id := f.heading.FindStringSubmatch(line.Text); id != nil {
				section = id[2]
			} else if n := f.criterion.FindStringSubmatch(line.Text); n != nil && section != "" && path.Base(name) == "requirements.md" {
				add(feature+"/"+section+"."+n[1], "kiro", atBlock)
			}
		case strings.HasPrefix(line.Text, "`") && f.oft.MatchString(line.Text):
			add(strings.Trim(line.Text, "`"), "openfasttrace", atSection)
		case f.generic.MatchString(line.Text[:min(len(line.Text), 80)]):
			id, ends := f.generic.FindStringSubmatch(line.Text[:min(len(line.Text), 80)])[1], atBlock
			if line.Heading {
				ends = func(l extract.Line) bool { return l.Heading || f.generic.MatchString(l.Text) }
			}
			if strings.Count(name, "/") != 2 || !strings.HasPrefix(name, "specs/") || feature[0] < '0' || feature[0] > '9' {
				add(id, "id", ends)
			} else if path.Base(name) == "spec.md" { // its plan and tasks only mention the ids
				add(feature+"/"+id, "spec-kit", ends)
			}
		}
	}
	return found
}

// Find returns the requirements that name may mean: the one with that id, or else all with that short id.
func Find(requirements []Requirement, name string) []Requirement {
	var short []Requirement
	for _, r := range requirements {
		if strings.EqualFold(r.ID, name) {
			return []Requirement{r}
		}
		if strings.EqualFold(r.Short(), name) || r.Format == "openspec" && r.Short() == text.Slug(name, 80) {
			short = append(short, r)
		}
	}
	return short
}
