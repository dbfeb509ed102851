package policy

import (
	"regexp"
	"slices"

	"github.com/github/go-spdx/v2/spdxexp"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/deps"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// Licensed is a dependency with what its licence means for the project.
type Licensed struct {
	deps.Package
	Class string `json:"class"` // allowed, review or restricted
}

// AuditLicenses judges the dependencies that the project's files lead to. With
// an allow list, every known licence outside it is restricted; without one, only
// copyleft and non-free licences are.
func AuditLicenses(root string, files []string, settings planning.Policy) ([]Licensed, error) {
	allowed := settings.Licenses.Allow
	if valid, invalid := spdxexp.ValidateLicenses(allowed); !valid {
		return nil, fault.Failed("invalid_file", "%s: licenses.allow: %s is no SPDX licence id", planning.ManifestFile, text.Some(invalid)).
			Then("use the ids listed at spdx.org/licenses, such as MIT or Apache-2.0")
	}
	if len(allowed) == 0 {
		allowed = []string{"MIT", "MIT-0", "Apache-2.0", "Apache-2.0 WITH LLVM-exception", "BSD-2-Clause", "BSD-3-Clause", "0BSD", "ISC", "Zlib", "Unlicense",
			"CC0-1.0", "BSL-1.0", "PSF-2.0", "Python-2.0", "BlueOak-1.0.0", "Unicode-3.0", "Unicode-DFS-2016"}
	}
	packages, err := deps.Installed(root, slices.DeleteFunc(slices.Clone(files), func(name string) bool { return layout.Test(settings, name) }))
	unfree := regexp.MustCompile(`(?i)gpl|sspl|busl|eupl|elastic|commons.clause|non-?commercial|cc-by-nc|polyform|proprietary|^unlicensed$`)
	judged := make([]Licensed, len(packages))
	for i, p := range packages {
		known, _ := spdxexp.ValidateLicenses([]string{p.License})
		if id := deps.Identify(p.License); !known && id != "" {
			p.License, known = id, true
		}
		p.License = text.Clip(text.Line(p.License), 100)
		judged[i] = Licensed{p, "review"}
		// An expression is unfree only if it offers no way round its unfree parts.
		free, _ := spdxexp.ExtractLicenses(p.License)
		avoidable, _ := spdxexp.Satisfies(p.License, append(slices.DeleteFunc(free, unfree.MatchString), "MIT"))
		if ok, _ := spdxexp.Satisfies(p.License, allowed); ok {
			judged[i].Class = "allowed"
		} else if known && len(settings.Licenses.Allow) > 0 || unfree.MatchString(p.License) && !avoidable {
			judged[i].Class = "restricted"
		}
	}
	return judged, err
}
