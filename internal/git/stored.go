package git

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf8"
)

// JSON holds only UTF-8, and a file's name is any bytes. Such a name is stored in quotes with escapes, much as git prints it.

// QuoteName returns a name as it can be stored in JSON.
func QuoteName(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	return strconv.Quote(name)
}

// UnquoteName undoes QuoteName.
func UnquoteName(stored string) string {
	if !strings.HasPrefix(stored, `"`) {
		return stored
	}
	if name, err := strconv.Unquote(stored); err == nil && !utf8.ValidString(name) {
		return name
	}
	return stored
}

// These have the fields of File and Change, without their methods.
type (
	storedFile   File
	storedChange Change
)

// MarshalJSON keeps a name that is not UTF-8.
func (f File) MarshalJSON() ([]byte, error) {
	f.Path = QuoteName(f.Path)
	return json.Marshal(storedFile(f))
}

// UnmarshalJSON undoes MarshalJSON.
func (f *File) UnmarshalJSON(data []byte) error {
	err := json.Unmarshal(data, (*storedFile)(f))
	f.Path = UnquoteName(f.Path)
	return err
}

// MarshalJSON keeps a name that is not UTF-8.
func (c Change) MarshalJSON() ([]byte, error) {
	c.Path = QuoteName(c.Path)
	return json.Marshal(storedChange(c))
}

// UnmarshalJSON undoes MarshalJSON.
func (c *Change) UnmarshalJSON(data []byte) error {
	err := json.Unmarshal(data, (*storedChange)(c))
	c.Path = UnquoteName(c.Path)
	return err
}
