package extract

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func docx(t *testing.T, parts map[string]string) string {
	t.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range parts {
		part, err := archive.Create("word/" + name + ".xml")
		if err != nil {
			t.Fatal(err)
		}
		if _, err := part.Write([]byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestRead(t *testing.T) {
	const (
		paragraph = `<p><t>One</t><tab/><t>two</t><rt><t>a reading</t></rt></p>`
		table     = `<tr><tc><p><t>a</t></p></tc><tc><p><t>b</t></p></tc></tr>`
	)
	tests := []struct {
		name     string
		encoding string
		content  string
		want     []string
	}{
		{name: "a.md", content: "# Title\r\n\r\n---\r\n  Text\r\n", want: []string{"1 # Title", "4 Text"}},
		{name: "a.txt", content: "\xff\xfeh\x00i\x00", want: []string{"1 hi"}},
		{name: "a.txt", encoding: "shift_jis", content: "\x95\xd4\x8b\xe0", want: []string{"1 返金"}},
		{name: "a.CSV", content: "sep=;\nitem;price\ntea;1,5\n", want: []string{"2 item | price", "3 tea | 1,5"}},
		{
			name:    "a.docx",
			content: docx(t, map[string]string{"document": paragraph + table, "endnotes": `<p><t>Note</t></p>`}),
			want:    []string{"1 One two", "2 a | b", "3 Note"},
		},
	}
	for _, test := range tests {
		reader := Reader{Encoding: test.encoding}
		lines, err := reader.Read(test.name, []byte(test.content))
		var got []string
		for _, line := range lines {
			got = append(got, fmt.Sprintf("%d %s", line.Number, line.Text))
		}
		if err != nil || !slices.Equal(got, test.want) {
			t.Errorf("%s reads as %q, %v, want %q", test.name, got, err, test.want)
		}
	}
}

func TestAFileThatCannotBeReadSaysWhy(t *testing.T) {
	tests := []struct {
		name    string
		content string
		want    string
	}{
		{name: "a.md", content: "\x95\xd4\x8b\xe0", want: "not valid UTF-8"},
		{name: "a.xlsx", content: compoundFileSignature, want: "encrypted"},
		{name: "a.docx", content: "plain text", want: "is not what its name says"},
		{name: "a.docx", content: docx(t, map[string]string{"document": "<p/>", "footnotes": "<p>"}), want: "it is damaged"},
	}
	for _, test := range tests {
		if _, err := new(Reader).Read(test.name, []byte(test.content)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s gave the error %v, want one with %q", test.name, err, test.want)
		}
	}
}
