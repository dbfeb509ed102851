package design

import (
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"
)

// projectSigns holds lines of evidence from a project's dependencies and from the names of its files.
type projectSigns struct {
	formalDesign []string
	frontEndCode []string
}

func findInProject(dependencies, paths []string) projectSigns {
	var signs projectSigns
	for _, library := range designSystemLibraries() {
		if slices.Contains(dependencies, library) {
			signs.formalDesign = append(signs.formalDesign, "dependency: "+library)
		}
	}
	for _, name := range frontEndPaths(paths) {
		lower := strings.ToLower(name)
		switch {
		case isFormalDesign(lower):
			signs.formalDesign = append(signs.formalDesign, "path: "+name)
		case isFrontEndCode(lower):
			signs.frontEndCode = append(signs.frontEndCode, "path: "+name)
		}
	}
	return signs
}

func designSystemLibraries() []string {
	return []string{
		"@adobe/react-spectrum", "@carbon/react", "@chakra-ui/react", "@fluentui/react-components", "@mantine/core",
		"@mui/material", "@primer/react", "@shopify/polaris", "antd", "element-plus", "vuetify", "@angular/material",
	}
}

// frontEndPaths returns the first few hundred paths in the folders where a front end is usually kept.
func frontEndPaths(paths []string) []string {
	const limit = 400
	// The design folders come first, so that a large src cannot crowd them out.
	folders := []string{
		"design/", "docs/design/", "styles/", "components/", "pages/",
		"app/", "src/", "web/", "frontend/", "client/", "apps/", "packages/",
	}
	var found []string
	for _, folder := range folders {
		for _, name := range paths {
			if len(found) == limit {
				return found
			}
			if strings.HasPrefix(strings.ToLower(name), folder) {
				found = append(found, name)
			}
		}
	}
	return found
}

var (
	designDocument = text.Pattern(`design[-_](system|tokens)|brand-guidelines|approved-design|figma-approved`)
	tokensFile     = text.Pattern(`(/tokens/.*|tokens)\.(css|scss|less|json|ya?ml|[jt]s|md)$`)
	// otherTokens matches the places where a token is no design token.
	otherTokens = text.Pattern(`auth|api/|server/|lexer|parser|session|jwt`)
)

func isFormalDesign(name string) bool {
	holdsDesignTokens := tokensFile().MatchString(name) && !otherTokens().MatchString(name)
	return holdsDesignTokens || designDocument().MatchString(name)
}

func isFrontEndCode(name string) bool {
	switch path.Ext(name) {
	case ".css", ".scss", ".sass", ".less", ".jsx", ".tsx", ".vue", ".svelte":
		return true
	}
	return false
}
