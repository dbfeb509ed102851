package deps

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
)

type signature struct {
	id      string
	pattern *regexp.Regexp
}

// Licences quote one another, so the signature that comes first in a text wins.
var signatures = sync.OnceValue(func() []signature {
	var all []signature
	for pair := range slices.Chunk([]string{
		"AGPL-3.0-only", `gnu affero|\bagpl`,
		"LGPL-2.1-only", `gnu (lesser|library).{0,50}(version 2|v2)|\blgpl ?v?2`,
		"LGPL-3.0-only", `gnu (lesser|library)|\blgpl`,
		"GPL-2.0-only", `gnu general public license.{0,20}(version 2|v2)|\bgpl ?v?2`,
		"GPL-3.0-only", `gnu general public license|\bgpl`,
		"SSPL-1.0", `server side public license`,
		"BUSL-1.1", `business source license`,
		"Elastic-2.0", `elastic license`,
		"MPL-2.0", `mozilla public license`,
		"EPL-2.0", `eclipse public license`,
		"Apache-2.0", `apache (software )?license|\bapache ?2`,
		"MIT", `permission is hereby granted,? free of charge,? to any person obtaining a copy of this software|\bmit license`,
		"ISC", `permission to use, copy, modify, and(/or)? distribute this software for any purpose|\bisc license`,
		"BSD-3-Clause", `redistribution and use in source and binary forms.*(neither the name|may not be used to endorse)|` +
			`^(license :: osi approved :: |new )?bsd( license)?$`,
		"BSD-2-Clause", `redistribution and use in source and binary forms`,
		"BSL-1.0", `boost software license`,
		"PSF-2.0", `python software foundation license`,
		"Unlicense", `free and unencumbered software released into the public domain|\bthe unlicense`,
		"CC0-1.0", `cc0 1\.0`,
		"Zlib", `altered source versions must be plainly marked`,
	}, 2) {
		all = append(all, signature{pair[0], regexp.MustCompile(pair[1])})
	}
	return all
})

// Identify returns the SPDX id of a licence's text or title, or "".
func Identify(license string) string {
	license = strings.ToLower(strings.Join(strings.Fields(license), " "))
	if strings.Contains(license, "commons clause") {
		return "LicenseRef-Commons-Clause"
	}
	id, first := "", len(license)
	for _, s := range signatures() {
		if at := s.pattern.FindStringIndex(license); at != nil && at[0] < first {
			id, first = s.id, at[0]
		}
	}
	return id
}

// licenseIn identifies the licence files of a package's folder.
func licenseIn(dir string) string {
	entries, _ := os.ReadDir(dir)
	var ids []string
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		if strings.HasPrefix(name, "licen") || strings.HasPrefix(name, "copying") || strings.HasPrefix(name, "unlicense") {
			if id := Identify(read(dir, entry.Name())); id != "" && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return strings.Join(ids, " AND ")
}
