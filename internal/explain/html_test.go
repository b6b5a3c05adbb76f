package explain_test

import (
	"bytes"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/explain"
	"github.com/simtc/simtc/internal/testenv"
)

// TestPage opens the page in Chromium, where testdata/page_test.js uses it and leaves its verdict in the title.
func TestPage(t *testing.T) {
	const name = `</script><img src=x onerror=document.body.remove()>/*script*/`
	chromium, dir := testenv.Tool(t, "chromium"), t.TempDir()
	source := bytes.ReplaceAll(read(t, "gfx900", "findings.ll"), []byte("@chase("), []byte(`@"`+name+`"(`))
	source = bytes.ReplaceAll(source, []byte("%links"), []byte(`%"`+name+`"`))
	var page strings.Builder
	if err := report(t, "gfx900", source, explain.Options{}).WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	script, err := os.ReadFile("testdata/page_test.js")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, "page.html")
	if err := os.WriteFile(path, []byte(page.String()+"<script>"+string(script)+"</script>"), 0o600); err != nil {
		t.Fatal(err)
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + filepath.Join(dir, "profile"), "--window-size=1400,1000", "--dump-dom", "file://" + path,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	dom, err := exec.CommandContext(t.Context(), chromium, args...).Output()
	if err != nil {
		t.Fatal(err)
	}
	if title := regexp.MustCompile(`<title>(.*?)</title>`).FindSubmatch(dom); title == nil || html.UnescapeString(string(title[1])) != "passed: "+name {
		t.Errorf("the title is %q", title)
	}
}
