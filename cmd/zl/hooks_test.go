//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// silence is the answer of a hook that has nothing to say.
const silence = ""

// hook sends a payload, and requires exit 0 and an answer of the given shape. It returns the answer's text.
func (r repository) hook(runtime, event, payload, shape string) string {
	r.Helper()
	sent := event + " " + payload[:min(len(payload), 300)]
	cmd := r.command("zl hook " + runtime + " " + event)
	cmd.Stdin = strings.NewReader(payload)
	out, err := cmd.Output()
	if err != nil {
		r.Fatalf("%s: %v", sent, err)
	}

	const jsonString = `("(?:[^"\\]|\\.)+")`
	pattern := strings.Replace(regexp.QuoteMeta(shape), "TEXT", jsonString, 1)
	found := regexp.MustCompile("^" + pattern + "\n?$").FindStringSubmatch(string(out))
	if found == nil {
		r.Fatalf("%s\ngot  %s\nwant %s", sent, out, shape)
	}
	if shape == silence {
		return ""
	}
	var message string
	r.decode(found[1], &message)
	return message
}

// agentSession calls zl's hooks as one runtime does. A method that returns text requires an answer, and the others silence.
type agentSession struct {
	r repository
	d dialect
}

func (s agentSession) send(event, fields, shape string) string {
	s.r.Helper()
	return s.r.hook(s.d.runtime, event, fmt.Sprintf(s.d.envelope, s.r.dir, fields), shape)
}

// plainEvent fills the envelope of an event whose fields do not matter.
const plainEvent = `"source": "startup"`

func (s agentSession) starts() string {
	s.r.Helper()
	return s.send("session-start", plainEvent, s.d.context)
}

func (s agentSession) prompt(text string) {
	s.r.Helper()
	s.send("prompt", fmt.Sprintf(`"prompt": %q`, text), silence)
}

func (s agentSession) allowed(call, argument string) {
	s.r.Helper()
	s.send("pre-tool", fmt.Sprintf(call, argument), silence)
}

func (s agentSession) denied(call, argument string) string {
	s.r.Helper()
	return s.send("pre-tool", fmt.Sprintf(call, argument), s.d.deny)
}

func (s agentSession) mayStop() {
	s.r.Helper()
	s.send("stop", plainEvent, silence)
}

func (s agentSession) sentBack() string {
	s.r.Helper()
	return s.send("stop", plainEvent, s.d.keepGoing)
}

func TestHooksConform(t *testing.T) {
	for name, d := range dialects() {
		t.Run(name, func(t *testing.T) {
			// Each step goes on from the state that the one before left.
			s := agentSession{r: newRepository(t, "shell"), d: d}
			s.guardsOnlyRecordsWithoutAWorkflow()
			s.guardsADiagnosis()
			s.sendsAnUnfinishedFixBack()
			s.ignoresBadPayloads()
		})
	}
}

func (s agentSession) guardsOnlyRecordsWithoutAWorkflow() {
	s.r.expect(s.starts(), "No workflow is active")
	s.allowed(s.d.write, "src/new.sh")
	s.allowed(s.d.shell, "git push")
	s.r.expect(s.denied(s.d.write, ".planning/policies/POLICY_LOCK.json"), "zl's records")
	s.mayStop()
}

func (s agentSession) guardsADiagnosis() {
	s.prompt("Why is 30001 approved?")
	s.r.expect(s.r.sh("zl debug 'why is 30001 approved' --source user-message --id w"), "asked for this work (quoted)")
	s.r.expect(s.starts(), "Workflow w", "First, plan:", "Next: zl workflow continue")
	s.r.expect(s.denied(s.d.write, "src/new.sh"), "diagnose-only changes nothing", "zl workflow amend --intent fix")
	s.denied(s.d.patch, s.r.dir+"/src/refund.sh")
	s.r.expect(s.denied(s.d.shell, "git push"), "zl allow push")
	s.allowed(s.d.write, ".planning/workflows/w/PLAN.md")
	s.allowed(s.d.shell, "git log")
	s.mayStop()
}

func (s agentSession) sendsAnUnfinishedFixBack() {
	s.prompt("now fix it")
	s.r.sh("zl workflow amend --intent fix --source user-message --request 'now fix it'")
	s.r.sh("echo '# hm' >> src/refund.sh")
	s.allowed(s.d.patch, "src/refund.sh")

	// A stop is sent back three times for one message. Its reason, played back, is no message.
	for range 3 {
		reason := s.sentBack()
		s.r.expect(reason, "Next: zl check")
		s.prompt(reason)
	}
	s.mayStop()

	// After a new message, only a new edit is a reason to go on.
	s.prompt("what happened?")
	s.mayStop()
	s.r.sh("echo '# hm' >> src/refund.sh")
	s.sentBack()

	s.r.sh("zl workflow block --reason stuck")
	s.mayStop()
	s.r.sh("echo limit=30000 >> src/refund.sh && zl check")
	s.mayStop()
}

func (s agentSession) ignoresBadPayloads() {
	payloads := []string{
		"",
		"not json",
		"[]",
		`{"cwd": 1}`,
		`{"tool_name": "Write", "tool_input": 7}`,
		strings.Repeat(" ", 33<<20),
	}
	for _, payload := range payloads {
		s.r.hook(s.d.runtime, "pre-tool", payload, silence)
	}
}

// eventOf gives zl's name for a runtime's event. One that zl does not ask for keeps its name.
func eventOf(name string) string {
	switch strings.ToLower(name) {
	case "sessionstart":
		return "session-start"
	case "userpromptsubmit", "userpromptsubmitted", "beforeagent":
		return "prompt"
	case "pretooluse", "beforetool":
		return "pre-tool"
	case "stop", "agentstop", "afteragent":
		return "stop"
	}
	return name
}

// The payloads were captured from real clients, as DIALECT/EVENT.*.json, and are played to a diagnosis.
func TestCapturedPayloads(t *testing.T) {
	const payloads = "../../../shared/data/hook-payloads"
	if !exists(payloads) {
		t.Skip("needs the shared hook payloads")
	}
	r := newRepository(t, "shell")
	r.sh("zl debug why --source user-message")
	changesSomething := regexp.MustCompile(`git push|touch |> env|Begin Patch|"(content|file_text|new_str|new_string)"`)
	ofASubagent := regexp.MustCompile(`"agent(_id|Id)"`)
	notTheUsers := regexp.MustCompile("MODEL_WRITTEN|task-notification|hook_context")

	for _, file := range glob(t, payloads+"/*/*.json") {
		payload := readFile(t, file)
		d := dialects()[filepath.Base(filepath.Dir(file))]
		name, _, _ := strings.Cut(filepath.Base(file), ".")
		event := eventOf(name)

		shape := silence
		switch {
		case event == "session-start":
			shape = d.context
		case event == "prompt" && ofASubagent.MatchString(payload): // a subagent gets the rules
			shape = strings.Replace(d.context, "SessionStart", "UserPromptSubmit", 1)
		case event == "pre-tool" && changesSomething.MatchString(payload):
			shape = d.deny
		}
		r.hook(d.runtime, event, strings.ReplaceAll(payload, `"/repo`, `"`+r.dir), shape)

		kept := r.sh(`sed -n 's/^ *"text": //p' .planning/local/conversation.json; true`)
		if notTheUsers.MatchString(kept) {
			t.Fatalf("%s was kept as the user's: %s", file, kept)
		}
	}
}
