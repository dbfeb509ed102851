package extract

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
)

// openPart opens a part of an Office file. Parts' names match in any letter case.
func openPart(archive *zip.Reader, name string) (io.ReadCloser, error) {
	for _, entry := range archive.File {
		if strings.EqualFold(entry.Name, name) {
			return entry.Open()
		}
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

// decodeOptionalPart leaves into as it is if there is no such part.
func decodeOptionalPart(archive *zip.Reader, name string, into any) error {
	part, err := openPart(archive, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer func() { _ = part.Close() }()
	return xml.NewDecoder(part).Decode(into)
}

// relatedParts holds the parts that one part points to, by the last word of each relationship's type.
type relatedParts map[string][]string

// readRelatedParts reads a part's relationships, or with an empty name the package's own.
func readRelatedParts(archive *zip.Reader, name string) (relatedParts, error) {
	var listed struct {
		Relationship []struct {
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		}
	}
	folder, base := path.Split(name)
	if err := decodeOptionalPart(archive, folder+"_rels/"+base+".rels", &listed); err != nil {
		return nil, err
	}
	related := relatedParts{}
	for _, relationship := range listed.Relationship {
		target, isAbsolute := strings.CutPrefix(relationship.Target, "/")
		if !isAbsolute {
			target = path.Join(folder, target)
		}
		kind := path.Base(relationship.Type)
		related[kind] = append(related[kind], target)
	}
	return related, nil
}

// only returns the one part of a kind, or its usual name if none is listed.
func (r relatedParts) only(kind, usual string) string {
	if len(r[kind]) == 0 {
		return usual
	}
	return r[kind][0]
}
