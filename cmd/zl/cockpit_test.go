//go:build unix

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// browser is a WebDriver session of headless Chromium.
type browser struct {
	*testing.T
	url string
}

func newBrowser(t *testing.T) browser {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if _, driverErr := exec.LookPath("chromedriver"); err != nil || driverErr != nil {
		t.Skip("needs chromium and chromedriver")
	}
	driver := exec.Command("chromedriver", "--port=0")
	output, _ := driver.StdoutPipe()
	if err := driver.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = driver.Process.Kill(), driver.Wait() })
	b := browser{T: t}
	for lines := bufio.NewScanner(output); b.url == "" && lines.Scan(); {
		if port := regexp.MustCompile(`successfully on port (\d+)`).FindStringSubmatch(lines.Text()); port != nil {
			b.url = "http://127.0.0.1:" + port[1] + "/session"
		}
	}
	flags := `"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"`
	if os.Geteuid() == 0 {
		flags += `, "--no-sandbox"`
	}
	var session struct{ SessionID string }
	created := b.send("POST", "", `{"capabilities": {"alwaysMatch": {"goog:loggingPrefs": {"browser": "ALL"}, "goog:chromeOptions": {"binary": %q, "args": [%s]}}}}`, chromium, flags)
	if err := json.Unmarshal([]byte(created), &session); err != nil {
		t.Fatal(err)
	}
	b.url += "/" + session.SessionID
	t.Cleanup(func() { b.send("DELETE", "", "") })
	return b
}

func (b browser) send(method, path, body string, args ...any) string {
	b.Helper()
	request, _ := http.NewRequest(method, b.url+path, strings.NewReader(fmt.Sprintf(body, args...)))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		b.Fatal(err)
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	var answer struct{ Value json.RawMessage }
	if err := json.NewDecoder(bytes.NewReader(data)).Decode(&answer); err != nil || response.StatusCode != http.StatusOK {
		b.Fatalf("%s: %s", path, data)
	}
	return string(answer.Value)
}

func (b browser) holds(expression string) {
	b.Helper()
	if got := b.send("POST", "/execute/sync", `{"args": [], "script": %q}`, "const $ = (s) => document.querySelector(s); return "+expression); got != "true" {
		b.Errorf("%s is %s", expression, got)
	}
}

// press types keys into whatever has the focus.
func (b browser) press(keys string) {
	b.Helper()
	var actions []string
	for _, key := range keys {
		actions = append(actions, fmt.Sprintf(`{"type": "keyDown", "value": "%c"}, {"type": "keyUp", "value": "%[1]c"}`, key))
	}
	b.send("POST", "/actions", `{"actions": [{"type": "key", "id": "keyboard", "actions": [%s]}]}`, strings.Join(actions, ","))
}

func TestCockpitReadsOnlyWhatExists(t *testing.T) {
	r := newRepository(t, "shell")
	const page = "zl cockpit build && cat .planning/cockpit/index.html"
	r.expect(r.sh(page), "cockpit build WARN\nheavy refresh executed: no\noutput .planning/cockpit/index.html\n", "No workflow is on record")
	r.sh(startFix + " --accept-completion && echo limit=30000 >> src/refund.sh && git add -A && git commit -qm fix")
	r.expect(r.sh(page), "No. Blocked by", "test has not been run by zl")
	r.sh(`zl check && zl workflow complete && zl policy lock && echo 'gates: {tests: off}' >> project.manifest.yml
		zl workflow authorize --milestones M1 --source user-message --request 'plan M1' && git add -A && git commit -qm more`)
	r.expect(r.sh(page), "&#43;limit=30000", "new tests on old code: 1 failure", "Accepted in advance", "plan M1", "gates.tests: &#34;block&#34; -&gt; &#34;off&#34; (loosens)")
	if status := r.sh("git status --porcelain"); status != "" {
		t.Errorf("the cockpit changed:\n%s", status)
	}
}

func TestCockpitShowsImpactTasksAndMemory(t *testing.T) {
	r := newRepository(t, "go")
	b := newBrowser(t)
	r.sh(`mkdir api && printf 'package api\nimport _ "example.com/shop/refund"\n' > api/api.go && echo 'package api' > api/api_test.go
		git add -A && git commit -qm api && ` + startFix + `
		printf -- '---\ntasks: [{id: lower, title: "<b>Lower</b> it"}]\n---\n' > .planning/workflows/w/PLAN.md
		echo '// in yen' >> refund/refund.go; zl check; zl memory add --kind lesson '<i>Yen</i> only' && zl cockpit build`)
	b.send("POST", "/url", `{"url": %q}`, "file://"+r.dir+"/.planning/cockpit/index.html")
	b.holds(`document.body.textContent.includes("<b>Lower</b> it") && $("#memory").textContent.includes("<i>Yen</i> only")`)
	b.holds(`([...document.querySelectorAll(".sketch g")].at(-1).focus(), $("#route").textContent == "refund/refund.go → api/api.go → api/api_test.go")`)
	b.holds(`document.querySelectorAll(".sketch g.aside").length == 2`)
}

func TestCockpitInChromium(t *testing.T) {
	const tab, enter = "\uE004", "\uE007"
	r := blockedByHostileText(t)
	b := newBrowser(t)
	r.sh("zl debug 'a second look' --source user-message && zl cockpit build")
	b.send("POST", "/url", `{"url": %q}`, "file://"+r.dir+"/.planning/cockpit/index.html")
	b.holds(`$("h1").textContent.startsWith("No.")`)
	b.holds(fmt.Sprintf(`document.body.innerText.includes(%q) && document.images.length + document.scripts.length == 1`, hostile))
	b.holds(`performance.getEntriesByType("resource").length == 0`)

	b.holds(`(window.before = getComputedStyle(document.body).backgroundColor) != ""`)
	b.press(tab + tab + tab + tab + enter)
	b.holds(`getComputedStyle(document.body).backgroundColor != window.before`)
	b.holds(`($("#filter").focus(), true)`)
	b.press("script" + tab + enter)
	b.holds(`$("#shown").textContent == "1 of 2" && $(".workflow:not([hidden])").open`)

	b.send("POST", "/goog/cdp/execute", `{"cmd": "Emulation.setDeviceMetricsOverride", "params": {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": true}}`)
	b.holds(`(document.querySelectorAll("details").forEach((d) => d.open = true), document.documentElement.scrollWidth == 360)`)
	if log := b.send("POST", "/se/log", `{"type": "browser"}`); log != "[]" {
		t.Errorf("the console holds %s", log)
	}
}
