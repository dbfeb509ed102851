//go:build unix

package main

import (
	"bufio"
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
	chromium := needProgram(t, "chromium")
	b := browser{T: t, url: startChromeDriver(t) + "/session"}

	flags := `"--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync"`
	if os.Geteuid() == 0 {
		flags += `, "--no-sandbox"`
	}
	capabilities := fmt.Sprintf(`{"capabilities": {"alwaysMatch": {
		"goog:loggingPrefs": {"browser": "ALL"},
		"goog:chromeOptions": {"binary": %q, "args": [%s]}
	}}}`, chromium, flags)

	var session struct{ SessionID string }
	if err := json.Unmarshal([]byte(b.post("", capabilities)), &session); err != nil {
		t.Fatal(err)
	}
	b.url += "/" + session.SessionID
	t.Cleanup(func() { b.send(http.MethodDelete, "", "") })
	return b
}

// startChromeDriver returns the address of a driver that lives as long as the test.
func startChromeDriver(t *testing.T) string {
	t.Helper()
	// It gets no context, since the test's ends before the session has been closed.
	driver := exec.Command(needProgram(t, "chromedriver"), "--port=0")
	output, err := driver.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := driver.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = driver.Process.Kill()
		_ = driver.Wait()
	})

	started := regexp.MustCompile(`successfully on port (\d+)`)
	scanner := bufio.NewScanner(output)
	for scanner.Scan() {
		if port := started.FindStringSubmatch(scanner.Text()); port != nil {
			return "http://127.0.0.1:" + port[1]
		}
	}
	t.Fatalf("chromedriver named no port: %v", scanner.Err())
	return ""
}

// send makes a WebDriver request, and returns the JSON of its value.
func (b browser) send(method, path, body string) string {
	b.Helper()
	request, err := http.NewRequest(method, b.url+path, strings.NewReader(body))
	if err != nil {
		b.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		b.Fatal(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		b.Fatal(err)
	}
	if response.StatusCode != http.StatusOK {
		b.Fatalf("%s: %s", path, data)
	}
	var answer struct{ Value json.RawMessage }
	if err := json.Unmarshal(data, &answer); err != nil {
		b.Fatalf("%s: %v, in: %s", path, err, data)
	}
	return string(answer.Value)
}

func (b browser) post(path, body string) string {
	b.Helper()
	return b.send(http.MethodPost, path, body)
}

func (b browser) open(file string) {
	b.Helper()
	b.post("/url", fmt.Sprintf(`{"url": %q}`, "file://"+file))
}

// evaluate returns the JSON of a JavaScript expression, in which $ finds an element.
func (b browser) evaluate(expression string) string {
	b.Helper()
	script := "const $ = (s) => document.querySelector(s); return " + expression
	return b.post("/execute/sync", fmt.Sprintf(`{"args": [], "script": %q}`, script))
}

func (b browser) holds(expression string) {
	b.Helper()
	if got := b.evaluate(expression); got != "true" {
		b.Errorf("%s is %s", expression, got)
	}
}

// press types keys into whatever has the focus.
func (b browser) press(keys string) {
	b.Helper()
	var actions []string
	for _, key := range keys {
		actions = append(actions, fmt.Sprintf(`{"type": "keyDown", "value": "%c"}`, key))
		actions = append(actions, fmt.Sprintf(`{"type": "keyUp", "value": "%c"}`, key))
	}
	b.post("/actions", `{"actions": [{"type": "key", "id": "keyboard", "actions": [`+strings.Join(actions, ",")+`]}]}`)
}

// emulatePhone makes the window 360 pixels wide.
func (b browser) emulatePhone() {
	b.Helper()
	b.post("/goog/cdp/execute", `{
		"cmd": "Emulation.setDeviceMetricsOverride",
		"params": {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": true}
	}`)
}
