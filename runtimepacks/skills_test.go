package runtimepacks

import (
	"regexp"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/zl/zl/planning"
)

func TestSkillsMeetTheStandard(t *testing.T) {
	validName := regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	rules := []string{
		"this skill's work only",
		"no permission",
		"Diagnose by default",
		"only in direct reply",
		"zl workflow block",
		"zl completion-check",
	}
	if len(skills()) != 12 {
		t.Errorf("there are %d skills, want 12", len(skills()))
	}
	for _, s := range skills() {
		body := s.render()
		front := frontMatter(t, body)
		if len(front) != 2 || front["name"] != s.Name || front["description"] == "" {
			t.Errorf("%s has the front matter %v", s.Name, front)
		}
		if !validName.MatchString(s.Name) {
			t.Errorf("%s is no valid name", s.Name)
		}
		if lines := strings.Count(body, "\n"); lines > 50 {
			t.Errorf("%s has %d lines", s.Name, lines)
		}
		for _, rule := range rules {
			if !strings.Contains(body, rule) {
				t.Errorf("%s lacks %q", s.Name, rule)
			}
		}
	}
}

func TestWhatIsAlwaysLoadedStaysShort(t *testing.T) {
	store := newProject(t)
	if _, err := store.Init(planning.Setup{RAG: "none"}); err != nil {
		t.Fatal(err)
	}
	instructions, err := store.Read("AGENTS.md")
	if err != nil {
		t.Fatal(err)
	}
	size := len(instructions)
	for _, s := range skills() {
		front := frontMatter(t, s.render())
		size += len(front["name"]) + len(front["description"])
	}
	if size >= 3000 {
		t.Errorf("every session loads %d characters", size)
	}
}

func frontMatter(t *testing.T, body string) map[string]string {
	t.Helper()
	rest, opened := strings.CutPrefix(body, "---\n")
	header, _, closed := strings.Cut(rest, "---\n")
	if !opened || !closed {
		t.Fatalf("no front matter in:\n%s", body)
	}
	var front map[string]string
	if err := yaml.Unmarshal([]byte(header), &front); err != nil {
		t.Fatal(err)
	}
	return front
}
