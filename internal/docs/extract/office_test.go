package extract

import (
	"archive/zip"
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func zipped(t *testing.T, parts map[string]string) []byte {
	t.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range parts {
		part, err := archive.Create(name)
		must(t, err)
		_, err = part.Write([]byte(content))
		must(t, err)
	}
	must(t, archive.Close())
	return file.Bytes()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// textsOf puts # before each heading.
func textsOf(t *testing.T, name string, data []byte) []string {
	t.Helper()
	lines, err := new(Reader).Read(name, data)
	must(t, err)
	var texts []string
	for _, line := range lines {
		if line.Heading {
			line.Text = "#" + line.Text
		}
		texts = append(texts, line.Text)
	}
	return texts
}

func TestAWordFileIsReadAsItsPackageSays(t *testing.T) {
	styled := func(style, words string) string {
		return `<p><pPr><pStyle val="` + style + `"/></pPr><r><t>` + words + `</t></r></p>`
	}
	related := func(kind, target string) string {
		return `<Relationship Type="http://x/` + kind + `" Target="` + target + `"/>`
	}
	got := textsOf(t, "a.docx", zipped(t, map[string]string{
		"_rels/.rels": "<R>" + related("officeDocument", "/text/main.xml") + "</R>",
		"text/_rels/main.xml.rels": "<R>" + related("styles", "look.xml") + related("header", "top.xml") +
			related("footer", "Bottom.xml") + related("comments", "notes.xml") + "</R>",
		"text/look.xml": `<styles><style styleId="1"><name val="heading 1"/></style>` +
			`<style styleId="own"><basedOn val="1"/></style><style styleId="loop"><basedOn val="loop"/></style>` +
			`<style styleId="TOC"><basedOn val="1"/><pPr><outlineLvl val="9"/></pPr></style></styles>`,
		"text/main.xml": "<d>" + styled("1", "見出し") + styled("own", "Own") + styled("TOC", "Contents") + styled("loop", "Body") +
			"<tr><tc><p><t>a</t></p></tc><tc/><tc><p><t>c</t></p></tc><tc/></tr></d>",
		"text/top.xml":    styled("", "Confidential"),
		"text/bottom.xml": styled("", "Page"),
		"text/notes.xml":  styled("", "Too low?"),
	}))
	if want := []string{"#見出し", "#Own", "Contents", "Body", "a | | c", "Too low?", "Confidential", "Page"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnOfficeFileWithoutTextSaysSo(t *testing.T) {
	empty, err := excelize.NewFile().WriteToBuffer()
	must(t, err)
	for name, data := range map[string][]byte{"a.docx": zipped(t, map[string]string{"word/document.xml": "<d/>"}), "a.xlsx": empty.Bytes()} {
		if _, err := new(Reader).Read(name, data); err == nil || !strings.Contains(err.Error(), "no text") {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestTimesInAWorkbookAreISO(t *testing.T) {
	tests := []struct {
		style    excelize.Style
		from1904 bool
		days     float64
		want     string
	}{
		{style: excelize.Style{NumFmt: 14}, days: 46113, want: "2026-04-01"},
		{style: excelize.Style{NumFmt: 31}, days: 46113, want: "2026-04-01"},
		{style: excelize.Style{CustomNumFmt: new(`dd\.mm\.yy`)}, days: 46113, want: "2026-04-01"},
		{style: excelize.Style{CustomNumFmt: new(`[$-411]ggge"年"m"月"d"日"`)}, days: 46113, want: "2026-04-01"},
		{style: excelize.Style{CustomNumFmt: new("m/d/yy h:mm AM/PM")}, days: 46113.75, want: "2026-04-01 18:00:00"},
		{style: excelize.Style{NumFmt: 14}, from1904: true, days: 44651, want: "2026-04-01"},
		{style: excelize.Style{NumFmt: 20}, days: 0.375, want: "09:00:00"},
		{style: excelize.Style{CustomNumFmt: new("[h]:mm")}, from1904: true, days: 1.5, want: "36:00:00"},
		{style: excelize.Style{CustomNumFmt: new(`#,##0 "days"`)}, days: 46113, want: "46,113 days"},
	}
	for _, test := range tests {
		book := excelize.NewFile()
		must(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &test.from1904}))
		style, err := book.NewStyle(&test.style)
		must(t, err)
		must(t, book.SetSheetRow("Sheet1", "A1", &[]any{"due", nil, test.days}))
		must(t, book.SetCellStyle("Sheet1", "C1", "C1", style))
		if test.style.NumFmt != 0 {
			book.Styles.CellXfs.Xf[style].NumFmtID = &test.style.NumFmt // excelize would not write a locale's own
		}
		must(t, book.AddComment("Sheet1", excelize.Comment{Cell: "A1", Text: "Ask sales"}))
		must(t, book.SetHeaderFooter("Sheet1", &excelize.HeaderFooterOptions{OddHeader: `&C&"Arial,Bold"&12Draft`}))
		file, err := book.WriteToBuffer()
		must(t, err)
		if got, want := textsOf(t, "a.xlsx", file.Bytes()), []string{"due | | " + test.want, "Ask sales", "Draft"}; !slices.Equal(got, want) {
			t.Errorf("%v days read as %q, want %q", test.days, got, want)
		}
	}
}
