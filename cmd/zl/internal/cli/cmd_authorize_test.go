package cli

import (
	"testing"
	"time"

	"github.com/zl/zl/internal/base/fault"
)

func TestExpiry(t *testing.T) {
	now := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	tests := []struct {
		typed   string
		want    time.Time
		isFixed bool
	}{
		{typed: "never", isFixed: true},
		{typed: "2026-03-02T09:00:00+09:00", want: now.Add(12 * time.Hour), isFixed: true},
		{typed: "90m", want: now.Add(90 * time.Minute)},
		{typed: "3d", want: now.AddDate(0, 0, 3)},
	}
	for _, test := range tests {
		got, isFixed, err := parseExpiry(test.typed, now)
		if err != nil || !got.Equal(test.want) || isFixed != test.isFixed {
			t.Errorf("%s: got %v, fixed %t, error %v", test.typed, got, isFixed, err)
		}
	}
	for _, typed := range []string{"0d", "-1h", "1.5d", "d", "70000d", "tomorrow"} {
		if _, _, err := parseExpiry(typed, now); !fault.Is(err, "usage") {
			t.Errorf("%s: got error %v", typed, err)
		}
	}
}
