//go:build unix

package main

import (
	"strings"
	"testing"
)

const (
	fixTheLimit  = "echo limit=30000 >> src/refund.sh"
	finishAndAdd = "zl check && zl workflow accept --source user-message --request 'looks good' && zl workflow complete && git add -A"
)

func (r repository) cockpit() string {
	r.Helper()
	r.sh("zl cockpit build")
	return readFile(r.T, r.dir+cockpitPage)
}

func TestTheCockpitAnswersForTheWholeBranch(t *testing.T) {
	r := newRepository(t, "shell")
	r.sh("git checkout -qb pr && " + startFix + " && " + fixTheLimit + " && " + finishAndAdd + " && git commit -qm fix")
	r.expect(r.cockpit(), "Yes. No gate blocks.", "This covers everything since main")

	// A run that passes on a gutted test proves nothing, whichever workflow made it.
	r.sh("echo true > run-tests.sh && echo limit=1 >> src/refund.sh && git commit -qam gut")
	page := r.cockpit()
	r.expect(page, "No. Blocked by", "<b>Next:</b> zl completion-check --base main --rerun")
	if strings.Contains(page, "by adding --rerun") {
		t.Error("the page advises a flag that zl cockpit lacks")
	}
	r.sh("zl verify-work look --source user-message && zl workflow continue --gate verification --note 'Tried each limit, and all held.'")
	r.sh(finishAndAdd + " && git commit -qm look")
	page = r.cockpit()
	r.expect(page, "zl cannot say. Some code changed outside any workflow.", `unjudged</span><b title="The old tests pass`)

	r.sh("git checkout -q main && git merge -q pr")
	r.expect(r.cockpit(), "zl cannot say. The latest workflow proved no code.", "This covers only the workflow below")
}

func TestTheCockpitShowsWhoAgreedToWhat(t *testing.T) {
	slow(t)
	const token = "ghp_" + "0123456789abcdefghijklmnopqrstuvwxyz"
	r := newRepository(t, "fees")
	b := newBrowser(t)
	r.sh("mkdir docs && echo 'REQ-1: A fee is charged.' > docs/fees.md")
	r.write("more_test.go", "package shop\n\nimport \"testing\"\n\n// REQ-1\nfunc TestAnyFee(t *testing.T) { Fee(1) }\n\n"+
		"// REQ-1\nfunc TestOldFee(t *testing.T) {\n\tif Fee(200) != 2 {\n\t\tt.Fail()\n\t}\n}\n")
	r.sh("git add -A && git commit -qm spec && git checkout -qb pr")
	r.sh("zl change 'an idea' --source user-message --id idea")
	r.sh("zl workflow abandon --reason 'too costly' --source user-message --request no")
	r.sh(`zl workflow authorize --id g --milestones M1 --source user-message --request 'plan M1'
		zl execute-phase 'double the fee' --source user-message --id w --fresh --request 'double the fee, afresh'
		zl workflow continue --gate plan --note 'Halve the divisor, and keep the rounding.'
		sed 's|/ 100|/ 25|' fee.go > new && mv new fee.go; zl check
		sed 's|/ 25|/ 50|' fee.go > new && mv new fee.go
		sed 's/got != 1 /got != 2 /' fee_test.go > new && mv new fee_test.go
		echo "// ` + token + ` $(seq -s, 300)" >> fee.go; zl check
		zl workflow waive verification --reason 'the old fee is on its way out' --source user-message --request ok; zl check
		printf -- '---\nkind: lesson\n---\nThe key is ` + token + `\n' > lesson.md && mkdir -p .planning/memory && mv lesson.md .planning/memory`)
	if strings.Contains(r.cockpit(), token) {
		t.Error("the page shows a secret")
	}

	b.open(r.dir + cockpitPage + "#workflow-idea")
	b.holds(`$("#workflow-idea").open`)
	b.evaluate(`document.querySelectorAll("details").forEach((d) => d.open = true)`)
	for selector, text := range map[string]string{
		"#workflow-w summary":         "waived changed tests double the fee",
		"#workflow-w .agreement":      "by dev, according to the caller",
		"#grant-g .agreement":         "nothing confirms it",
		"#workflow-w .note":           "Halve the divisor",
		"#workflow-w .replays":        "TestFee fails on the new code.",
		"#workflow-w":                 "more characters not shown",
		"#requirement-REQ-1 summary":  "failing",
		"#requirement-REQ-1 li":       "passed TestAnyFee",
		"#requirement-REQ-1 li + li":  "failed TestOldFee",
		"#tests-to-run":               "more_test.go",
		"#workflow-w [id^=run-] .dim": "#",
	} {
		b.holds(`$("` + selector + `").innerText.replace(/\s+/g, " ").includes("` + text + `")`)
	}
	b.holds(`[...document.querySelectorAll("section[id]")].every((section) => $("nav a[href='#" + section.id + "']"))`)
	b.holds(`[...document.querySelectorAll("a")].every((link) => document.getElementById(link.hash.slice(1)))`)

	for words, shown := range map[string]string{"costly": "idea", "waived way out": "w"} {
		b.evaluate(`($("#filter").value = "", $("#filter").focus())`)
		b.press(words)
		b.holds(`$("#shown").textContent == "1 of 2" && !$("#workflow-` + shown + `").hidden`)
	}
	b.emulatePhone()
	b.holds(`document.documentElement.scrollWidth == 360 && $("nav").scrollWidth <= 360`)
}

func TestTheCockpitsNextStepIsOnTheFirstScreen(t *testing.T) {
	r := newRepository(t, "shell")
	b := newBrowser(t)
	r.sh(`printf 'checks: {test: {run: cat out.tap, report: {format: tap}}}\n' > project.manifest.yml && git commit -qam tap
		zl debug "$(seq -s ' and ' 300)" --intent fix --source user-message
		{ echo 1..13; seq -f 'not ok %g' 13; } > out.tap; zl check; zl cockpit build`)
	b.emulatePhone()
	b.open(r.dir + cockpitPage)
	b.holds(`document.querySelectorAll(".answer .finding").length >= 13`)
	b.holds(`$("#next").getBoundingClientRect().bottom < 700 && $(".answer .gates").getBoundingClientRect().top < 700`)
}
