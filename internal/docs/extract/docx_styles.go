package extract

import (
	"slices"
	"strings"
)

// bodyLevel is the outline level of text that is no heading.
const bodyLevel = "9"

// wordStyles is a document's styles part. A style's id follows the author's language, and its name does not.
type wordStyles struct {
	Styles []wordStyle `xml:"style"`
}

type wordStyle struct {
	ID           string    `xml:"styleId,attr"`
	Name         wordValue `xml:"name"`
	BasedOn      wordValue `xml:"basedOn"`
	OutlineLevel wordValue `xml:"pPr>outlineLvl"`
}

type wordValue struct {
	Value string `xml:"val,attr"`
}

// isHeading follows a style through those that it is based on.
func (w wordStyles) isHeading(id string) bool {
	for range len(w.Styles) + 1 { // styles that are based on each other must not hang it
		i := slices.IndexFunc(w.Styles, func(style wordStyle) bool { return style.ID == id })
		if i < 0 {
			return namesHeading(id)
		}
		style := w.Styles[i]
		if level := style.OutlineLevel.Value; level != "" {
			return level != bodyLevel
		}
		if namesHeading(style.Name.Value) {
			return true
		}
		id = style.BasedOn.Value
	}
	return false
}

func namesHeading(name string) bool {
	word := strings.TrimRight(name, " 0123456789")
	return strings.EqualFold(word, "heading") || strings.EqualFold(name, "title")
}
