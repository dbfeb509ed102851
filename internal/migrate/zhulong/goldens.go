package zhulong

import (
	"encoding/json"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/docs/golden"
	"github.com/zl/zl/planning"
)

// Goldens reads Zhulong's golden questions, and reports whether the file is Zhulong's. cited returns the text of a
// citation's document or, for no citation, of all documents.
func Goldens(store *planning.Store, file string, cited func(citation string) string) ([]golden.Golden, bool, error) {
	var stored json.RawMessage
	found, err := read(store, file, &stored)
	if err != nil || !found {
		return nil, false, err
	}
	cases, err := decodeCases(stored)
	if err != nil {
		return nil, false, fault.Failed("invalid_file", "%s:1: this is not as Zhulong writes it", file).
			Then("correct it, or move it away")
	}
	for i, g := range cases {
		cases[i].Expected = rejoin(g.Expected, cited(g.Citation))
	}
	return cases, true, nil
}

// decodeCases takes a bare list of cases, or an object that holds one.
func decodeCases(data []byte) ([]golden.Golden, error) {
	file := golden.File{Cases: []golden.Golden{}}
	if err := json.Unmarshal(data, &file.Cases); err == nil {
		return file.Cases, nil
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	return file.Cases, nil
}

// rejoin undoes Zhulong's split of 30,000 into the terms 30 and 000.
func rejoin(terms []string, cited string) []string {
	var joined []string
	for _, term := range terms {
		last := len(joined) - 1
		if last >= 0 && continuesNumber(joined[last], term, cited) {
			joined[last] += "," + term
		} else {
			joined = append(joined, term)
		}
	}
	return joined
}

var (
	lastDigitGroup  = text.Pattern(`\b\d{1,3}$`)
	firstDigitGroup = text.Pattern(`^\d{3}(\D|$)`)
)

// continuesNumber reports whether term holds the next three digits of a number that ends the term before it.
// No number starts with a zero. Terms such as 100 and 200 are one number only where the documents have them so.
func continuesNumber(before, term, cited string) bool {
	head := lastDigitGroup().FindString(before)
	if head == "" || !firstDigitGroup().MatchString(term) {
		return false
	}
	return term[0] == '0' || strings.Contains(cited, head+","+term[:3])
}
