package policy

import (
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
	allowList := settings.Licenses.Allow
	if valid, invalid := spdxexp.ValidateLicenses(allowList); !valid {
		return nil, fault.Failed("invalid_file", "%s: licenses.allow: %s is no SPDX licence id", planning.ManifestFile, text.Some(invalid)).
			Then("use the ids listed at spdx.org/licenses, such as MIT or Apache-2.0")
	}
	outsideTests := slices.DeleteFunc(slices.Clone(files), func(name string) bool { return layout.Test(settings, name) })
	packages, err := deps.Installed(root, outsideTests)
	judged := make([]Licensed, len(packages))
	for i, p := range packages {
		judged[i] = judgeLicense(p, allowList)
	}
	return judged, err // the packages that could be read are judged all the same
}

func judgeLicense(p deps.Package, allowList []string) Licensed {
	license, known := identifyLicense(p.License)
	p.License = text.Clip(text.Line(license), 100)
	allowed := allowList
	if len(allowList) == 0 {
		allowed = permissiveLicenses()
	}
	switch {
	case satisfies(p.License, allowed):
		return Licensed{Package: p, Class: "allowed"}
	case known && len(allowList) > 0, isUnfree(p.License):
		return Licensed{Package: p, Class: "restricted"}
	}
	return Licensed{Package: p, Class: "review"}
}

// identifyLicense returns the SPDX expression for what a package declares or, if there is none, its own words.
func identifyLicense(declared string) (license string, known bool) {
	if valid, _ := spdxexp.ValidateLicenses([]string{declared}); valid {
		return declared, true
	}
	if id := deps.Identify(declared); id != "" {
		return id, true
	}
	return declared, false
}

func permissiveLicenses() []string {
	return []string{
		"MIT", "MIT-0", "Apache-2.0", "Apache-2.0 WITH LLVM-exception", "BSD-2-Clause", "BSD-3-Clause", "0BSD",
		"ISC", "Zlib", "Unlicense", "CC0-1.0", "BSL-1.0", "PSF-2.0", "Python-2.0", "BlueOak-1.0.0",
		"Unicode-3.0", "Unicode-DFS-2016",
	}
}

var unfreeLicense = text.Pattern(`(?i)gpl|sspl|busl|eupl|elastic|commons.clause` +
	`|non-?commercial|cc-by-nc|polyform|proprietary|^unlicensed$`)

// isUnfree reports whether an expression has copyleft or non-free parts, and offers no way round them.
func isUnfree(expression string) bool {
	if !unfreeLicense().MatchString(expression) {
		return false
	}
	parts, _ := spdxexp.ExtractLicenses(expression) // words that are no expression offer no choice
	free := slices.DeleteFunc(parts, unfreeLicense().MatchString)
	return !satisfies(expression, append(free, "MIT")) // the list may not be empty
}

// satisfies is false of words that are no SPDX expression.
func satisfies(expression string, licenses []string) bool {
	ok, err := spdxexp.Satisfies(expression, licenses)
	return err == nil && ok
}
