package toolchain

import (
	"strings"
	"testing"
)

func TestRolesByName(t *testing.T) {
	roleOf := func(name string) string {
		switch {
		case Known().Harness.Match(name):
			return "harness"
		case Runnable(name):
			return "test"
		case BelongsToTests(name):
			return "support"
		}
		return "code"
	}
	roles := map[string]string{
		"test": `test/app.router.js test/utils.js test/acceptance/auth.js src/__tests__/sum.ts test/support/env.test.js`,
		"support": `test/support/env.js test/fixtures/a/b.js test/_macros.js test/test.d.ts tests/cases.py
			e2e/home.spec.ts-snapshots/home-linux.png Shop/RefundTests.Over.verified.json refund.approved.txt x/a.ambr`,
		"harness": `pytest.toml .pytest.toml .pytest.ini .mocharc.cjs .mocharc.jsonc vitest.workspace.json a/jest.config.mts ava.config.mjs
			bunfig.toml .rspec phpunit.xml.dist phpunit.dist.xml ci.runsettings test/mocha.opts .cargo/config`,
		"code": `latest/app.js src/contest.js mail/email.verified.html src/user.verified.ts db-snapshots/a.sql`,
	}
	for want, names := range roles {
		for name := range strings.FieldsSeq(names) {
			if got := roleOf(name); got != want {
				t.Errorf("%s is %s, want %s", name, got, want)
			}
		}
	}
}
