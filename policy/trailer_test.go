package policy

import "testing"

func TestOnlyTheUserDeclaresChangedTests(t *testing.T) {
	const declaring = "Double the fee\n\nTest-Change: the fee doubles\n"
	situation := Situation{
		Denial:      func(string) string { return "" },
		Locate:      func(string) []string { return nil },
		ReadFile:    func(_, name string) string { return map[string]string{"message.txt": declaring}[name] },
		ReadMessage: func(rev string) string { return map[string]string{"HEAD": declaring}[rev] },
	}
	refused := map[string]bool{
		`git commit -m Fee -m "Test-Change: doubles"`:                                true,
		`git -C . commit -am 'Fee' -m 'test-change : doubles'`:                       true,
		`git commit -m Fee --trailer Test-Change=doubles`:                            true,
		"git commit -m \"$(cat <<'EOF'\nFee\n\nTest-Change: doubles\nEOF\n)\"":       true,
		"git commit -F - <<EOF\nFee\n\nTest-Change: doubles\nEOF":                    true,
		`printf 'Fee\n\nTest-Change: doubles' | git commit -F -`:                     true,
		`bash -c "git commit -m Fee -m 'Test-Change: doubles'"`:                      true,
		`git merge --no-ff topic -m Merge -m "Test-Change: doubles"`:                 true,
		`git commit --file=message.txt`:                                              true,
		`git commit -a --amend --no-edit`:                                            true,
		`git commit -C HEAD`:                                                         true,
		`git commit --amend -m "Double the fee"`:                                     false,
		`git commit -F other.txt`:                                                    false,
		`git commit -m "Explain the Test-Change: trailer in the contributing guide"`: false,
		`git log --grep 'Test-Change:'`:                                              false,
	}
	for command, want := range refused {
		if decision := Decide(Act{Command: command}, situation); decision.Blocked() != want {
			t.Errorf("%s: %+v", command, decision)
		}
	}
}
