//go:build unix

package main

import (
	"encoding/xml"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
)

const hostile = `::error::x </script><img src=x onerror=alert(1)> $' %0A ##[error] | [a](b)`

// blockedByHostileText leaves a branch whose request, file name, test name and test output all hold hostile.
func blockedByHostileText(t *testing.T) repository {
	t.Helper()
	r := newRepository(t, "shell")
	r.env = append(r.env, "TEXT="+hostile)
	r.sh(`printf 'checks: {test: {run: cat out.tap, report: {format: tap}}}\n' > project.manifest.yml
		git commit -qam tap && git checkout -qb pr
		zl debug "$TEXT" --intent fix --source user-message --allow out.tap
		printf '1..1\nnot ok 1 - %s\n%s\n' "$TEXT" "$TEXT" > out.tap
		echo "$TEXT" > 'a: b,c %.sh'
		zl check; true`)
	return r
}

func TestOutputsForCIKeepTextAsText(t *testing.T) {
	r := blockedByHostileText(t)
	log := r.sh(`export GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=../summary
		zl completion-check --base main --verbose --sarif ../z.sarif --junit ../z.xml 2>&1; true`)
	checkActionsLog(r, log)
	checkSummary(r, r.sh("cat ../summary"))
	checkJUnit(r, r.sh("cat ../z.xml"))
	checkSARIF(r, r.sh("cat ../z.sarif"))
}

// checkActionsLog requires that workflow commands are off while zl prints, and that only its annotations follow.
func checkActionsLog(r repository, log string) {
	fenced := regexp.MustCompile(`(?s)\A::stop-commands::(\w+)\n.*\n::(\w+)::\n(.*)`).FindStringSubmatch(log)
	if fenced == nil || fenced[1] != fenced[2] {
		r.Fatalf("the output is not fenced:\n%s", log)
	}
	afterFence := fenced[3]
	annotation := regexp.MustCompile(`^::(error|warning|notice) file=[^:,]+,line=\d+,title=zl [\w-]+::`)
	for line := range strings.Lines(afterFence) {
		if !annotation.MatchString(line) {
			r.Errorf("not an annotation of zl's: %s", line)
		}
	}
	r.expect(afterFence, "file=a%3A b%2Cc %25.sh,", "$' %250A")
}

func checkSummary(r repository, summary string) {
	r.expect(summary, "completion blocked", `\</script\>\<img`, `\$' %0A ##\[error\] \| \[a\](b)`)
	markdown := r.sh("zl completion-check --markdown --base main --rerun 2>/dev/null; true")
	if markdown != summary {
		r.Errorf("--markdown printed:\n%s", markdown)
	}
}

func checkJUnit(r repository, document string) {
	type testCase struct {
		Name    string `xml:"name,attr"`
		Failure string `xml:"failure"`
	}
	var junit struct {
		Cases []testCase `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal([]byte(document), &junit); err != nil {
		r.Fatal(err)
	}
	holdsTheText := func(c testCase) bool {
		return c.Name == "verification" && strings.Contains(c.Failure, hostile)
	}
	if !slices.ContainsFunc(junit.Cases, holdsTheText) {
		r.Errorf("the failure of verification lacks the text: %+v", junit)
	}
}

func checkSARIF(r repository, document string) {
	r.expect(document, `"$schema"`, `"uri": "./a:%20b,c%20%25.sh"`)

	schema := sarifSchema(r)
	var value any
	r.decode(document, &value)
	if err := schema.Validate(value); err != nil {
		r.Errorf("SARIF: %v", err)
	}
	if schema.Validate(map[string]any{"version": "1"}) == nil {
		r.Error("the schema accepts what is not SARIF")
	}

	var report sarif.Report
	r.decode(document, &report)
	for _, rule := range report.Runs[0].Tool.Driver.Rules {
		texts := []string{*rule.ShortDescription.Text, *rule.FullDescription.Text, *rule.Help.Text}
		if slices.Contains(texts, "") {
			r.Errorf("GitHub needs every text of rule %s", *rule.ID)
		}
	}
	for _, result := range report.Runs[0].Results {
		region := result.Locations[0].PhysicalLocation.Region
		bounds := []int{*region.StartLine, *region.StartColumn, *region.EndLine, *region.EndColumn}
		texts := []string{*result.Message.Text, result.PartialFingerprints["primaryLocationLineHash"]}
		if slices.Contains(bounds, 0) || slices.Contains(texts, "") {
			r.Errorf("GitHub would not show %+v", result)
		}
	}
}

// sarifSchema takes the 2.1.0 schema from a string in go-sarif's source. The library's own
// validation covers only what its types write, not the bytes that zl wrote.
func sarifSchema(r repository) *jsonschema.Resolved {
	r.Helper()
	const library = "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	dir, err := exec.CommandContext(r.Context(), "go", "list", "-f", "{{.Dir}}", library).Output()
	if err != nil {
		r.Fatal(err)
	}
	source := readFile(r.T, filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	literal := source[strings.Index(source, "`")+1 : strings.LastIndex(source, "`")]

	var schema jsonschema.Schema
	r.decode(literal, &schema)
	schema.Schema = "http://json-schema.org/draft-07/schema#"
	resolved, err := schema.Resolve(nil)
	if err != nil {
		r.Fatal(err)
	}
	return resolved
}
