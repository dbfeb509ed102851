package zhulong

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/docs/golden"
	"github.com/zl/zl/planning"
)

// Goldens reads Zhulong's golden questions, and reports whether the file is Zhulong's. cited returns the text of a
// citation's document or, for no citation, of all documents.
func Goldens(store *planning.Store, file string, cited func(citation string) string) ([]golden.Golden, bool, error) {
	var stored json.RawMessage
	if found, err := read(store, file, &stored); !found {
		return nil, false, err
	}
	goldens := golden.File{Cases: []golden.Golden{}}
	if json.Unmarshal(stored, &goldens.Cases) != nil && json.Unmarshal(stored, &goldens) != nil {
		return nil, false, fault.Failed("invalid_file", "%s:1: this is not as Zhulong writes it", file).Then("correct it, or move it away")
	}
	for i, g := range goldens.Cases {
		goldens.Cases[i].Expected = rejoin(g.Expected, cited(g.Citation))
	}
	return goldens.Cases, true, nil
}

// rejoin undoes the split of 30,000 into 30 and 000. Terms such as 100 and 200 are joined only where the documents have them so.
func rejoin(terms []string, cited string) (joined []string) {
	head, group := regexp.MustCompile(`\b\d{1,3}$`), regexp.MustCompile(`^\d{3}(\D|$)`)
	for _, term := range terms {
		last := len(joined) - 1
		if last >= 0 && head.MatchString(joined[last]) && group.MatchString(term) && (term[0] == '0' || strings.Contains(cited, head.FindString(joined[last])+","+term[:3])) {
			joined[last] += "," + term
		} else {
			joined = append(joined, term)
		}
	}
	return joined
}
