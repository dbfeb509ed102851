package hooks

import (
	"reflect"
	"testing"
)

func TestWhichMessagesAreCommands(t *testing.T) {
	commands := map[string]userCommand{
		"zl accept":                          acceptCommand{},
		"`ZL workflow accept`.":              acceptCommand{},
		"zl accept --changed-tests":          acceptCommand{changedTests: true},
		"zl accept —changed-tests":           acceptCommand{changedTests: true},
		"zl revoke":                          revokeCommand{},
		`zl waive tests --reason "it is ok"`: waiveCommand{gate: "tests", reason: "it is ok"},
		"zl allow commit, and push":          allowCommand{permissions: []string{"commit", "push"}},
		"should I say zl accept?":            nil,
		"zl accepts anything":                nil,
		"zl check fails":                     nil,
	}
	for message, want := range commands {
		got, err := parseUserCommand(message)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %#v, %v", message, got, err)
		}
	}
}

func TestNearMissesAreRefused(t *testing.T) {
	for _, message := range []string{"zl acept", "zl accept if it works", "zl waive tests", "zl waive all now", "zl allow everything"} {
		if got, err := parseUserCommand(message); err == nil {
			t.Errorf("%q: got %#v", message, got)
		}
	}
}
