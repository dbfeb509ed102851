package process

import (
	"os"
	"testing"
	"time"
)

func TestALimitThatEndsBeforeTheStartIsATimeout(t *testing.T) {
	exit, err := Run(t.Context(), Job{Command: "sleep 60", Dir: t.TempDir(), Env: os.Environ(), Limit: time.Nanosecond})
	if err != nil || !exit.TimedOut {
		t.Errorf("got %+v and %v", exit, err)
	}
}
