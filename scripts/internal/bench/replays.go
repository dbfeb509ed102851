package main

import (
	"fmt"
	"time"
)

// The files of the module that replays measures. The verb stands for the limit.
const (
	limitSource = `package p

func Limit() int { return %d }
`
	firstTest = `package p

import "testing"

func TestPositive(t *testing.T) {
	if Limit() < 1 {
		t.Fail()
	}
}
`
	addedTest = `
func TestLimit(t *testing.T) {
	if Limit() != %d {
		t.Fail()
	}
}
`
)

// module is a Go module of twenty packages, of which p1 gets fixed again and again.
type module struct {
	folder
	limit int
}

func newModule(f folder) *module {
	m := &module{folder: f, limit: 1}
	f.write("go.mod", "module bench\n\ngo 1.22\n")
	for i := 1; i <= 20; i++ {
		f.write(fmt.Sprintf("p%d/p.go", i), fmt.Sprintf(limitSource, m.limit))
		f.write(fmt.Sprintf("p%d/p_test.go", i), firstTest)
	}
	f.sh("git init -q && zl init && git add -A && git commit -qm start && go test ./...")
	return m
}

// fix changes p1 and adds a test for it. Each fix is new, so that neither zl nor Go has its result cached.
func (m *module) fix() {
	m.limit++
	m.sh("git checkout -q p1")
	m.write("p1/p.go", fmt.Sprintf(limitSource, m.limit))
	m.write("p1/p_test.go", firstTest+fmt.Sprintf(addedTest, m.limit))
}

func (m *module) timeSuite() time.Duration {
	m.fix()
	return m.run("go", "test", "-count=1", "./...").wall
}

func (m *module) timeCheckWithReplays() time.Duration {
	m.fix()
	return m.run("zl", "check", "--intent", "fix", "--strict").wall
}

// With no test changed and no fix intent, nothing is replayed.
func (m *module) timeCheckWithoutReplays() time.Duration {
	m.fix()
	m.sh("git checkout -q p1/p_test.go")
	return m.run("zl", "check").wall
}

// replays fixes one package of twenty and adds a test for it. No test does any
// work, which is the hardest case: all that the suite costs is building it.
func replays(f folder) {
	m := newModule(f)
	compare(comparison{
		what:   "time that the replays add to zl check / the suite's own, 1 package of 20",
		target: 0.5,
		rounds: 31,
		subject: func() time.Duration {
			without := m.timeCheckWithoutReplays()
			return m.timeCheckWithReplays() - without
		},
		reference: m.timeSuite,
	})

	// One run of the suite serves both sides of a round.
	var suite time.Duration
	compare(comparison{
		what:   "time that all of zl check adds to that fix / the suite's own",
		target: 0.5,
		rounds: 31,
		subject: func() time.Duration {
			suite = m.timeSuite()
			return m.timeCheckWithReplays() - suite
		},
		reference: func() time.Duration { return suite },
	})
}
