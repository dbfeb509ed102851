//go:build unix

package main

import (
	"fmt"
	"testing"
)

const cockpitPage = "/.planning/cockpit/index.html"

func TestCockpitReadsOnlyWhatExists(t *testing.T) {
	r := newRepository(t, "shell")
	buildPage := func() string {
		r.sh("zl cockpit build")
		return readFile(t, r.dir+cockpitPage)
	}
	r.expect(r.sh("zl cockpit build"), "cockpit build WARN\nheavy refresh executed: no\noutput .planning/cockpit/index.html\n")
	r.expect(buildPage(), "No workflow is on record")

	r.sh(startFix + " --accept-completion")
	r.sh("echo limit=30000 >> src/refund.sh && git add -A && git commit -qm fix")
	r.expect(buildPage(), "No. Blocked by", "test has not been run by zl")

	r.sh("zl check && zl workflow complete && zl policy lock")
	r.sh("echo 'gates: {tests: off}' >> project.manifest.yml")
	r.sh("zl workflow authorize --milestones M1 --source user-message --request 'plan M1'")
	r.sh("git add -A && git commit -qm more")
	r.expect(buildPage(),
		"&#43;limit=30000",
		"new tests on old code: 1 failure",
		"Accepted in advance",
		"plan M1",
		"gates.tests: &#34;block&#34; -&gt; &#34;off&#34; (loosens)",
	)
	if status := r.sh("git status --porcelain"); status != "" {
		t.Errorf("the cockpit changed:\n%s", status)
	}
}

func TestCockpitShowsImpactTasksAndMemory(t *testing.T) {
	r := newRepository(t, "go")
	b := newBrowser(t)
	r.sh("mkdir api")
	r.write("api/api.go", "package api\nimport _ \"example.com/shop/refund\"\n")
	r.write("api/api_test.go", "package api\n")
	r.sh("git add -A && git commit -qm api")
	r.sh(startFix)
	r.write(".planning/workflows/w/PLAN.md", "---\ntasks: [{id: lower, title: \"<b>Lower</b> it\"}]\n---\n")
	r.sh("echo '// in yen' >> refund/refund.go; zl check; true")
	r.sh("zl memory add --kind lesson '<i>Yen</i> only' && zl cockpit build")

	b.open(r.dir + cockpitPage)
	b.holds(`document.body.textContent.includes("<b>Lower</b> it")`)
	b.holds(`$("#memory").textContent.includes("<i>Yen</i> only")`)
	b.evaluate(`[...document.querySelectorAll(".sketch g")].at(-1).focus()`)
	b.holds(`$("#route").textContent == "refund/refund.go → api/api.go → api/api_test.go"`)
	b.holds(`document.querySelectorAll(".sketch g.aside").length == 2`)
}

func TestCockpitInChromium(t *testing.T) {
	// These are WebDriver's codes for the two keys.
	const (
		tab   = "\uE004"
		enter = "\uE007"
	)
	r := blockedByHostileText(t)
	b := newBrowser(t)
	r.sh("zl debug 'a second look' --source user-message && zl cockpit build")

	// Hostile text stays text, and the page makes no request.
	b.open(r.dir + cockpitPage)
	b.holds(`$("h1").textContent.startsWith("No.")`)
	b.holds(fmt.Sprintf(`document.body.innerText.includes(%q)`, hostile))
	b.holds(`document.images.length + document.scripts.length == 1`)
	b.holds(`performance.getEntriesByType("resource").length == 0`)

	// The keyboard alone switches the theme, filters the workflows and opens one.
	const background = `getComputedStyle(document.body).backgroundColor`
	before := b.evaluate(background)
	b.evaluate(`$("nav a:last-of-type").focus()`)
	b.press(tab + enter)
	b.holds(background + " != " + before)
	b.evaluate(`$("#filter").focus()`)
	b.press("script" + tab + enter)
	b.holds(`$("#shown").textContent == "1 of 2"`)
	b.holds(`$(".workflow:not([hidden])").open`)

	// With everything unfolded, it still fits a phone.
	b.emulatePhone()
	b.evaluate(`document.querySelectorAll("details").forEach((d) => d.open = true)`)
	b.holds(`document.documentElement.scrollWidth == 360`)

	if log := b.post("/se/log", `{"type": "browser"}`); log != "[]" {
		t.Errorf("the console holds %s", log)
	}
}
