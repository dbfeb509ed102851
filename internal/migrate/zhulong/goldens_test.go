package zhulong

import (
	"strings"
	"testing"
)

func TestRejoin(t *testing.T) {
	for _, test := range []struct{ terms, cited, want string }{
		{terms: "30|000", cited: "", want: "30,000"},
		{terms: "30|000", cited: "30 days, 000", want: "30,000"},
		{terms: "limit|¥1|250|000 yen|manager", cited: "up to ¥1,250,000", want: "limit|¥1,250,000 yen|manager"},
		{terms: "100|200", cited: "up to 100,200 yen", want: "100,200"},
		{terms: "100|200", cited: "from 100 to 200 yen", want: "100|200"},
		{terms: "2024|365", cited: "", want: "2024|365"},
		{terms: "200|404", cited: "", want: "200|404"},
		{terms: "REQ-1|500 yen", cited: "REQ-1: 500 yen", want: "REQ-1|500 yen"},
		{terms: "7|30", cited: "", want: "7|30"},
	} {
		joined := rejoin(strings.Split(test.terms, "|"), test.cited)
		if got := strings.Join(joined, "|"); got != test.want {
			t.Errorf("%s at %q: got %s, want %s", test.terms, test.cited, got, test.want)
		}
	}
}
