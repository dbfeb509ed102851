package deps

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// signature is wording by which a licence is known, in lower case and with single spaces.
type signature struct {
	id      string
	pattern *regexp.Regexp
}

func newSignature(id, pattern string) signature {
	return signature{id: id, pattern: regexp.MustCompile(pattern)}
}

var signatures = sync.OnceValue(func() []signature {
	return []signature{
		newSignature("AGPL-3.0-only", `gnu affero|\bagpl`),
		newSignature("LGPL-2.1-only", `gnu (lesser|library).{0,50}(version 2|v2)|\blgpl ?v?2`),
		newSignature("LGPL-3.0-only", `gnu (lesser|library)|\blgpl`),
		newSignature("GPL-2.0-only", `gnu general public license.{0,20}(version 2|v2)|\bgpl ?v?2`),
		newSignature("GPL-3.0-only", `gnu general public license|\bgpl`),
		newSignature("SSPL-1.0", `server side public license`),
		newSignature("BUSL-1.1", `business source license`),
		newSignature("Elastic-2.0", `elastic license`),
		newSignature("MPL-2.0", `mozilla public license`),
		newSignature("EPL-2.0", `eclipse public license`),
		newSignature("Apache-2.0", `apache (software )?license|\bapache ?2`),
		newSignature("MIT", `permission is hereby granted,? free of charge,? to any person obtaining a copy of this software|\bmit license`),
		newSignature("ISC", `permission to use, copy, modify, and(/or)? distribute this software for any purpose|\bisc license`),
		newSignature("BSD-3-Clause", `redistribution and use in source and binary forms.*(neither the name|may not be used to endorse)|`+
			`^(license :: osi approved :: |new )?bsd( license)?$`),
		newSignature("BSD-2-Clause", `redistribution and use in source and binary forms`),
		newSignature("BSL-1.0", `boost software license`),
		newSignature("PSF-2.0", `python software foundation license`),
		newSignature("Unlicense", `free and unencumbered software released into the public domain|\bthe unlicense`),
		newSignature("CC0-1.0", `cc0 1\.0`),
		newSignature("Zlib", `altered source versions must be plainly marked`),
	}
})

// Identify returns the SPDX id of a licence's text or title, or "".
func Identify(license string) string {
	license = strings.ToLower(strings.Join(strings.Fields(license), " "))
	if strings.Contains(license, "commons clause") {
		return "LicenseRef-Commons-Clause"
	}
	// Licences quote one another, so the signature that comes first in a text wins.
	id := ""
	earliest := len(license)
	for _, s := range signatures() {
		if at := s.pattern.FindStringIndex(license); at != nil && at[0] < earliest {
			id = s.id
			earliest = at[0]
		}
	}
	return id
}

// licenseIn identifies the licence files of a package's folder.
func licenseIn(dir string) string {
	entries, _ := os.ReadDir(dir) // the licence of a package that cannot be read is unknown
	var ids []string
	for _, entry := range entries {
		if !isLicenseFile(entry.Name()) {
			continue
		}
		id := Identify(readMetadata(dir, entry.Name()))
		if id != "" && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return strings.Join(ids, " AND ")
}

func isLicenseFile(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, "licen") || strings.HasPrefix(name, "copying") || strings.HasPrefix(name, "unlicense")
}
