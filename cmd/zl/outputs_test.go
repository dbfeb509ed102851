//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"os"
	"os/exec"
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
	r.sh(`printf 'checks: {test: {run: cat out.tap, report: {format: tap}}}\n' > project.manifest.yml && git commit -qam tap && git checkout -qb pr
		zl debug "$TEXT" --intent fix --source user-message --allow out.tap
		printf '1..1\nnot ok 1 - %s\n%s\n' "$TEXT" "$TEXT" > out.tap; echo "$TEXT" > 'a: b,c %.sh'; zl check; true`)
	return r
}

func TestOutputsForCIKeepTextAsText(t *testing.T) {
	r := blockedByHostileText(t)
	log := r.sh(`GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=../summary zl completion-check --base main --verbose --sarif ../z.sarif --junit ../z.xml 2>&1; true`)
	found := regexp.MustCompile(`(?s)\A::stop-commands::(\w+)\n.*\n::(\w+)::\n(.*)`).FindStringSubmatch(log)
	if found == nil || found[1] != found[2] {
		t.Fatalf("the output is not fenced:\n%s", log)
	}
	for line := range strings.Lines(found[3]) {
		if !regexp.MustCompile(`^::(error|warning|notice) file=[^:,]+,line=\d+,title=zl [\w-]+::`).MatchString(line) {
			t.Errorf("not an annotation of zl's: %s", line)
		}
	}
	r.expect(found[3], "file=a%3A b%2Cc %25.sh,", "$' %250A")

	summary := r.sh("cat ../summary")
	r.expect(summary, "completion blocked", `\</script\>\<img`, `\$' %0A ##\[error\] \| \[a\](b)`)
	if markdown := r.sh("zl completion-check --markdown --base main --rerun 2>/dev/null; true"); markdown != summary {
		t.Errorf("--markdown printed:\n%s", markdown)
	}

	type testCase struct {
		Name    string `xml:"name,attr"`
		Failure string `xml:"failure"`
	}
	var junit struct {
		Cases []testCase `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal([]byte(r.sh("cat ../z.xml")), &junit); err != nil ||
		!slices.ContainsFunc(junit.Cases, func(c testCase) bool { return c.Name == "verification" && strings.Contains(c.Failure, hostile) }) {
		t.Errorf("JUnit %+v, %v", junit, err)
	}

	raw := r.sh("cat ../z.sarif")
	r.expect(raw, `"$schema"`, `"uri": "./a:%20b,c%20%25.sh"`)
	var report sarif.Report
	if err := json.Unmarshal([]byte(raw), &report); err != nil {
		t.Fatal(err)
	}
	validateSARIF(t, raw)
	for _, rule := range report.Runs[0].Tool.Driver.Rules {
		if *rule.ShortDescription.Text == "" || *rule.FullDescription.Text == "" || *rule.Help.Text == "" {
			t.Errorf("GitHub needs every text of rule %s", *rule.ID)
		}
	}
	for _, result := range report.Runs[0].Results {
		if region := result.Locations[0].PhysicalLocation.Region; *result.Message.Text == "" || result.PartialFingerprints["primaryLocationLineHash"] == "" ||
			*region.StartLine**region.StartColumn**region.EndLine**region.EndColumn == 0 {
			t.Errorf("GitHub would not show %+v", result)
		}
	}
}

// validateSARIF checks the very bytes against the 2.1.0 schema. go-sarif carries
// it in a string, but validates only what its own types write.
func validateSARIF(t *testing.T, raw string) {
	t.Helper()
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Dir}}", "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif").Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(strings.TrimSpace(string(dir)) + "/schema.go")
	if err != nil {
		t.Fatal(err)
	}
	var schema jsonschema.Schema
	var value any
	literal := source[bytes.IndexByte(source, '`')+1 : bytes.LastIndexByte(source, '`')]
	if err := errors.Join(json.Unmarshal(literal, &schema), json.Unmarshal([]byte(raw), &value)); err != nil {
		t.Fatal(err)
	}
	schema.Schema = "http://json-schema.org/draft-07/schema#"
	resolved, err := schema.Resolve(nil)
	if err == nil {
		err = resolved.Validate(value)
	}
	if err != nil || resolved.Validate(map[string]any{"version": "1"}) == nil {
		t.Errorf("SARIF: %v", err)
	}
}
