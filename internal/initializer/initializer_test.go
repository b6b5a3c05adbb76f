package initializer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/initializer"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/text"
	"github.com/simtc/simtc/internal/target"
)

func describe(m *ir.Module) (description string, err error) {
	defer ir.Catch(&err)
	image := initializer.Of(m, m.Lookup("v"))
	description = fmt.Sprintf("%x", image.Data)
	for _, p := range image.Pointers {
		description += fmt.Sprintf(" @%s%+d", p.Global.Name, p.Addend)
	}
	return description, nil
}

func TestCasts(t *testing.T) {
	const refused = ""
	spaces := strings.NewReplacer("p1", "ptr addrspace(1)", "p3", "ptr addrspace(3)", "p6", "ptr addrspace(6)")
	for constant, want := range map[string]string{
		"i64 ptrtoint (p3 getelementptr (i8, p3 null, i32 -4) to i64)":          "fcffffff00000000",
		"i64 ptrtoint (p3 inttoptr (i64 u0x100000004 to p3) to i64)":            "0400000000000000",
		"p1 inttoptr (i64 sub (i64 ptrtoint (p1 @g to i64), i64 8) to p1)":      "0000000000000000 @g-8",
		"p1 inttoptr (i32 ptrtoint (p1 @g to i32) to p1)":                       refused,
		"i64 ptrtoint (p3 inttoptr (i64 ptrtoint (p1 @g to i64) to p3) to i64)": refused,
		"p3 addrspacecast (ptr null to p3)":                                     "ffffffff",
		"p6 addrspacecast (ptr null to p6)":                                     "00000000",
		"p1 addrspacecast (p6 null to p1)":                                      "0000000000000000",
		"ptr addrspacecast (p3 inttoptr (i32 -1 to p3) to ptr)":                 "0000000000000000",
		"ptr addrspacecast (p3 null to ptr)":                                    refused,
		"p3 addrspacecast (ptr inttoptr (i64 72 to ptr) to p3)":                 refused,
	} {
		m, err := text.Read("k.ll", []byte("@g = addrspace(1) global i32 0\n@v = global "+spaces.Replace(constant)), text.Options{Vendor: target.AMD})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := describe(m); got != want {
			t.Errorf("%s: got %q and %v, want %q", constant, got, err, want)
		}
	}
}
