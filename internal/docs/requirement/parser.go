package requirement

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/docs/prose"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/trace"
)

const (
	// mostLines bounds the text of one requirement, and longestText what is kept of it.
	mostLines   = 60
	longestText = 500
	// idWithin is how many bytes from the start of its line an id is looked for.
	idWithin = 80
)

var (
	gsdItem         = text.Pattern(`^[-*+] \[[ xX]\] \*\*([A-Z][A-Z0-9]*(?:-[A-Z][A-Z0-9]*)*-\d+[a-z]?)\b`)
	openFastTraceID = text.Pattern("^`([A-Za-z]+~\\pL[\\pL\\w.-]*~\\d+)`$")
	// requirementHeading captures OpenSpec's title, or else Kiro's number.
	requirementHeading = text.Pattern(`^###\s+(?i:` + Label + `)(?:\s*:\s*(.+)|\s*(\d+))`)
	kiroCriterion      = text.Pattern(`^(\d+)(?:\.\s|\.?[^\x00-\x7F])`)
)

// Parser reads the requirements of documents.
type Parser struct {
	// opensWithID captures the id with which a line begins, after any Markdown.
	opensWithID *regexp.Regexp
}

// NewParser prepares to read ids that match idPattern.
func NewParser(idPattern string) (*Parser, error) {
	const (
		before = `^(?:[#>|*\-+\s・•·●○◦■□▪◆◇‣※]|\[[ xX]?\]|\(?\d+[.)])*[\[【]?`
		after  = `(?:[*\]】]|\s*[:|]|\.?\s|$)`
	)
	opensWithID, err := regexp.Compile(before + `(` + idPattern + `)` + after)
	if err != nil {
		return nil, err
	}
	return &Parser{opensWithID: opensWithID}, nil
}

// opening is the first line of a requirement.
type opening struct {
	id     string
	format string
	// endsAt tells the first line that no longer belongs to the requirement.
	endsAt func(prose.Line) bool
}

// A recogniser is given a document's lines in order, and tells those that open a requirement.
type recogniser func(prose.Line) (opening, bool)

// Read finds the requirements that a document defines. Its path tells the format.
func (p *Parser) Read(name string, lines []prose.Line) []trace.Requirement {
	recognise := p.recogniserFor(name)
	var found []trace.Requirement
	switchedOff := false
	for i, line := range lines {
		if strings.Contains(line.Text, "oft:off") {
			switchedOff = true
		} else if strings.Contains(line.Text, "oft:on") {
			switchedOff = false
		}
		if switchedOff || line.Sample {
			continue
		}
		line.Text = prose.Plain(line.Text)
		if start, opens := recognise(line); opens {
			found = append(found, newRequirement(name, start, lines[i:]))
		}
	}
	return found
}

// newRequirement makes the requirement that opens on the first of the lines.
func newRequirement(name string, start opening, lines []prose.Line) trace.Requirement {
	body := lines[:min(len(lines), mostLines)]
	endsIt := func(line prose.Line) bool {
		line.Text = prose.Plain(line.Text)
		return start.endsAt(line)
	}
	if following := slices.IndexFunc(body[1:], endsIt); following >= 0 {
		body = body[:1+following]
	}
	texts := make([]string, len(body))
	for i, line := range body {
		texts[i] = line.Text
	}
	return trace.Requirement{
		ID:     start.id,
		Format: start.format,
		Path:   name,
		Line:   body[0].Number,
		Text:   text.Clip(prose.Join(body), longestText),
		Digest: text.Digest(text.Essence(strings.Join(texts, "\n")))[:16],
	}
}

func (p *Parser) recogniserFor(name string) recogniser {
	switch {
	case name == gsdFile:
		return p.gsd("")
	case strings.HasPrefix(name, gsdArchive+"/"):
		return p.gsd(archivedMilestone(name) + "/")
	case strings.HasPrefix(name, "openspec/"):
		return openSpec(name)
	case strings.HasPrefix(name, ".kiro/"):
		return p.kiro(name)
	}
	return p.byID(name)
}

// gsd takes only items with a tick box: deferred items have none, and the table only repeats ids.
func (p *Parser) gsd(idPrefix string) recogniser {
	return func(line prose.Line) (opening, bool) {
		groups := gsdItem().FindStringSubmatch(line.Text)
		if groups == nil {
			return opening{}, false
		}
		return opening{id: idPrefix + groups[1], format: GSD, endsAt: p.startsBlock}, true
	}
}

func openSpec(name string) recogniser {
	capability := openSpecCapability(name)
	return func(line prose.Line) (opening, bool) {
		groups := requirementHeading().FindStringSubmatch(line.Text)
		if groups == nil || groups[1] == "" {
			return opening{}, false
		}
		return opening{id: capability + "/" + TitleID(groups[1]), format: OpenSpec, endsAt: startsSection}, true
	}
}

// kiro takes each numbered criterion below a numbered requirement.
func (p *Parser) kiro(name string) recogniser {
	feature := path.Base(path.Dir(name))
	definesRequirements := path.Base(name) == "requirements.md"
	section := ""
	return func(line prose.Line) (opening, bool) {
		if heading := requirementHeading().FindStringSubmatch(line.Text); heading != nil {
			section = heading[2]
			return opening{}, false
		}
		criterion := kiroCriterion().FindStringSubmatch(line.Text)
		if criterion == nil || section == "" || !definesRequirements {
			return opening{}, false
		}
		return opening{id: feature + "/" + section + "." + criterion[1], format: Kiro, endsAt: p.startsBlock}, true
	}
}

// byID takes OpenFastTrace's ids, and the lines that open with an id of the project's pattern.
func (p *Parser) byID(name string) recogniser {
	feature, inSpecKit := specKitFeature(name)
	return func(line prose.Line) (opening, bool) {
		if strings.HasPrefix(line.Text, "`") && openFastTraceID().MatchString(line.Text) {
			return opening{id: strings.Trim(line.Text, "`"), format: OpenFastTrace, endsAt: startsSection}, true
		}
		head := line.Text[:min(len(line.Text), idWithin)]
		if !p.opensWithID.MatchString(head) { // quicker than asking for the groups, and most lines end here
			return opening{}, false
		}
		id := p.opensWithID.FindStringSubmatch(head)[1]
		endsAt := p.startsBlock
		if line.Heading {
			endsAt = p.isHeadingOrRequirement
		}
		if !inSpecKit {
			return opening{id: id, format: PlainID, endsAt: endsAt}, true
		}
		if path.Base(name) != "spec.md" { // a feature's plan and tasks only mention the ids
			return opening{}, false
		}
		return opening{id: feature + "/" + id, format: SpecKit, endsAt: endsAt}, true
	}
}

// specKitFeature returns the feature of a file such as specs/001-refunds/spec.md.
func specKitFeature(name string) (feature string, found bool) {
	parts := strings.Split(name, "/")
	if len(parts) != 3 || parts[0] != "specs" {
		return "", false
	}
	isNumbered := strings.IndexAny(parts[1], "0123456789") == 0
	return parts[1], isNumbered
}

func (p *Parser) startsBlock(line prose.Line) bool {
	return line.Starts || p.opensWithID.MatchString(line.Text)
}

func (p *Parser) isHeadingOrRequirement(line prose.Line) bool {
	return line.Heading || p.opensWithID.MatchString(line.Text)
}

// startsSection leaves the deeper headings, which hold scenarios, inside the requirement.
func startsSection(line prose.Line) bool {
	isSectionHeading := line.Heading && !strings.HasPrefix(line.Text, "####")
	return isSectionHeading || openFastTraceID().MatchString(line.Text)
}
