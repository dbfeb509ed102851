package runtimepacks

import (
	"regexp"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/zl/zl/planning"
)

func TestSkillsMeetTheStandardAndStayShort(t *testing.T) {
	store, _ := planning.At(t.TempDir())
	if _, err := store.Init(planning.Setup{RAG: "none"}); err != nil {
		t.Fatal(err)
	}
	instructions, _ := store.Read("AGENTS.md")
	alwaysLoaded := len(instructions)
	for _, s := range skills() {
		body := s.render()
		var front map[string]string
		if err := yaml.Unmarshal([]byte(strings.Split(body, "---\n")[1]), &front); err != nil || !strings.HasPrefix(body, "---\n") || len(front) != 2 {
			t.Fatalf("%s: front matter %v, %v", s.Name, front, err)
		}
		if front["name"] != s.Name || !regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`).MatchString(s.Name) || front["description"] == "" || strings.Count(body, "\n") > 50 {
			t.Errorf("%s:\n%s", s.Name, body)
		}
		for _, rule := range []string{"this skill's work only", "no permission", "Diagnose by default", "only in direct reply", "zl workflow block", "zl completion-check"} {
			if !strings.Contains(body, rule) {
				t.Errorf("%s lacks %q", s.Name, rule)
			}
		}
		alwaysLoaded += len(front["name"] + front["description"])
	}
	if t.Log(alwaysLoaded); len(skills()) != 11 || alwaysLoaded >= 3000 {
		t.Errorf("%d skills load %d characters", len(skills()), alwaysLoaded)
	}
}
