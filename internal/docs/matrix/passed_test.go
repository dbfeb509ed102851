package matrix

import (
	"testing"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/docs/links"
)

func TestOnlyTheLinkedTestProves(t *testing.T) {
	passed := testIndex{}
	passed.add(evidence.Run{ID: "run-1", Check: "unit"}, []evidence.Passed{
		{ID: "shop/refund.TestLimit", Names: []string{"TestLimit"}},
		{ID: "shop/refund.TestTable", Names: []string{"TestTable"}, SkippedCases: []string{"TestTable/REQ-1"}},
		{ID: "shop/refund.TestOthers", Names: []string{"TestOthers"}, SkippedCases: []string{"TestOthers/REQ-12"}},
		{ID: "tests/test_fee.py::test_fee", Names: []string{"test_fee"}},
		{ID: "refunds 30 yen", Names: []string{"refunds 30 yen"}},
		{ID: "REQ-1 holds", Names: []string{"REQ-1 holds"}},
	})
	tests := []struct {
		path string
		test string
		want string // the test that proves it, if any
	}{
		{path: "refund/a_test.go", test: "TestLimit", want: "shop/refund.TestLimit"},
		{path: "other/a_test.go", test: "TestLimit"},
		{path: "refund/a_test.go", test: "TestTable"},
		{path: "refund/a_test.go", test: "TestOthers", want: "shop/refund.TestOthers"},
		{path: "tests/test_fee.py", test: "test_fee", want: "tests/test_fee.py::test_fee"},
		{path: "tests/test_tax.py", test: "test_fee"},
		{path: "a.test.js", test: "refunds ${amount} yen", want: "refunds 30 yen"},
		{path: "a.test.js", test: "${anything}"},
		{path: "a.test.js", test: "refunds \xff ${amount}"},
		{path: "tests/run.sh", test: "tests/run.sh", want: "REQ-1 holds"},
	}
	for _, test := range tests {
		proof, found := passed.proofOf(links.Link{Requirement: "REQ-1", Path: test.path, Test: test.test})
		if proof.Test != test.want || found != (test.want != "") {
			t.Errorf("%s in %s is proved by %q, want %q", test.test, test.path, proof.Test, test.want)
		}
	}
}
