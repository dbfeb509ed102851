package extract

import (
	"archive/zip"
	"bytes"
	"errors"
)

const maxUnzipped = 500 << 20

// compoundFileSignature begins the old Office formats, and the encrypted files of the new ones.
const compoundFileSignature = "\xD0\xCF\x11\xE0"

// openPackage opens an Office file, unless it would unpack past the limit. The
// zip reader holds each entry to the size that it declares.
func openPackage(data []byte) (*zip.Reader, error) {
	if bytes.HasPrefix(data, []byte(compoundFileSignature)) {
		return nil, errors.New("it is encrypted, or in the old Office format")
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errWrongFormat
	}
	var remaining uint64 = maxUnzipped
	for _, entry := range archive.File {
		if entry.UncompressedSize64 > remaining {
			return nil, errors.New("it unpacks to more than the limit of 500 MiB")
		}
		remaining -= entry.UncompressedSize64
	}
	return archive, nil
}
