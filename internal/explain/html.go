package explain

import (
	_ "embed"
	"encoding/json"
	"io"
	"strings"
)

// The page is static, and its script draws the report from JSON. That makes elements and text nodes and never parses
// markup, so names from the input stay text. It also spares every start of the program the tables of html/template.
var (
	//go:embed page/page.html
	pageHTML string
	//go:embed page/page.css
	pageCSS string
	//go:embed page/page.js
	pageScript string
	//go:embed page/figures.js
	figuresScript string
)

// WriteHTML writes the report as one page that needs no other file.
func (r *Report) WriteHTML(w io.Writer) error {
	data, err := json.Marshal(r) // it escapes <, so nothing in it can end the element
	if err != nil {
		return err
	}
	_, err = strings.NewReplacer("/*style*/", pageCSS, "/*report*/", string(data), "/*script*/", figuresScript+pageScript).WriteString(w, pageHTML)
	return err
}
