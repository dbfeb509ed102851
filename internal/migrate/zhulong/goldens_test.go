package zhulong

import (
	"strings"
	"testing"
)

func TestRejoin(t *testing.T) {
	for _, test := range [][3]string{
		{"30|000", "", "30,000"},
		{"30|000", "30 days, 000", "30,000"},
		{"limit|¥1|250|000 yen|manager", "up to ¥1,250,000", "limit|¥1,250,000 yen|manager"},
		{"100|200", "up to 100,200 yen", "100,200"},
		{"100|200", "from 100 to 200 yen", "100|200"},
		{"2024|365", "", "2024|365"},
		{"200|404", "", "200|404"},
		{"REQ-1|500 yen", "REQ-1: 500 yen", "REQ-1|500 yen"},
		{"7|30", "", "7|30"},
	} {
		if got := strings.Join(rejoin(strings.Split(test[0], "|"), test[1]), "|"); got != test[2] {
			t.Errorf("%s at %q: %s", test[0], test[1], got)
		}
	}
}
