package stride

import (
	"fmt"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/exec/interp/interptest"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/text"
	"github.com/simtc/simtc/internal/target"
)

// column returns a kernel that sums a[(i+row)·n + id] over some rows. Row and sum are the instructions for the additions.
func column(row, sum string, rows ...int) string {
	var s strings.Builder
	s.WriteString(`define amdgpu_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %out, i32 %m, i32 %n) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %i = shl nsw i32 %m, 3
  %t0 = add i32 %id, %n
`)
	for k, r := range rows {
		fmt.Fprintf(&s, `  %%r%[1]d = %[3]s i32 %%i, %[5]d
  %%m%[1]d = mul nsw i32 %%r%[1]d, %%n
  %%j%[1]d = %[4]s i32 %%id, %%m%[1]d
  %%e%[1]d = sext i32 %%j%[1]d to i64
  %%o%[1]d = shl i64 %%e%[1]d, 2
  %%p%[1]d = getelementptr i8, ptr addrspace(1) %%a, i64 %%o%[1]d
  %%x%[1]d = load i32, ptr addrspace(1) %%p%[1]d
  %%t%[2]d = sub i32 %%x%[1]d, %%t%[1]d
`, k, k+1, row, sum, r)
	}
	fmt.Fprintf(&s, "  %%q = getelementptr i32, ptr addrspace(1) %%out, i32 %%id\n  store i32 %%t%d, ptr addrspace(1) %%q\n  ret void\n}", len(rows))
	return s.String()
}

func TestColumns(t *testing.T) {
	for _, c := range []struct {
		name, source       string
		products, extended int
	}{
		{"by addresses", column("add nsw", "add nsw", 1, 2, 3, 4), 1, 2},
		{"disjoint", column("or", "add nsw", 1, 3, 5, 7), 1, 2},
		{"overlapping", column("or", "add nsw", 8, 9, 10, 11), 4, 4},
		{"by indices, which may wrap", column("add nsw", "add", 1, 2, 3, 4), 1, 4},
		{"backwards", column("add", "add nsw", 7, 5, 3, 2), 1, 4},
		{"an offset that is not in bytes", strings.ReplaceAll(column("add nsw", "add nsw", 1, 2, 3), "getelementptr i8", "getelementptr i16"), 1, 3},
		{"by three", column("add", "add", 1, 4, 7), 3, 3},
	} {
		t.Run(c.name, func(t *testing.T) {
			m, err := text.Read("test.ll", []byte(c.source), text.Options{Vendor: target.AMD})
			if err != nil {
				t.Fatal(err)
			}
			interptest.Same(t, m, func(m *ir.Module) {
				var s analysis.Set
				s.Reset(m.Definitions()[0], nil)
				new(Reducer).Run(&s)
			})
			got := string(text.Write(m))
			if err := ir.Verify(m); err != nil || strings.Count(got, "= mul") != c.products || strings.Count(got, "= sext") != c.extended {
				t.Errorf("want %d products and %d extensions, got %v in:\n%s", c.products, c.extended, err, got)
			}
		})
	}
}
