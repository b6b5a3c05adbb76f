package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strconv"

	"github.com/simtc/simtc/kernel"
)

type value = kernel.Value[float32]

var (
	operators = map[token.Token]func(x, y value) value{token.ADD: value.Add, token.SUB: value.Sub, token.MUL: value.Mul, token.QUO: value.Div}
	functions = map[string]func(value) value{
		"abs": value.Abs, "sqrt": kernel.Sqrt[float32], "exp": kernel.Exp, "log": kernel.Log, "sin": kernel.Sin, "cos": kernel.Cos,
	}
)

// translate returns the kernel for `data[i] = expression`, with x for data[i].
func translate(expression string) (*kernel.Builder, error) {
	tree, err := parser.ParseExpr(expression)
	if err != nil {
		return nil, err
	}
	b := kernel.New("apply")
	data, n := kernel.Buffer[float32](b, "data"), kernel.Param[int32](b, "n")
	i := b.GlobalID(kernel.X)
	b.ReturnIf(i.Ge(n))
	t := translator{b: b, x: data.Load(i)}
	data.Store(i, t.value(tree))
	return b, t.err
}

type translator struct {
	b   *kernel.Builder
	x   value
	err error
}

func (t *translator) value(tree ast.Expr) value {
	switch e := tree.(type) {
	case *ast.ParenExpr:
		return t.value(e.X)
	case *ast.Ident:
		if e.Name == "x" {
			return t.x
		}
	case *ast.BasicLit:
		if number, err := strconv.ParseFloat(e.Value, 32); err == nil {
			return t.b.Float(float32(number))
		}
	case *ast.UnaryExpr:
		if e.Op == token.SUB {
			return t.value(e.X).Neg()
		}
	case *ast.BinaryExpr:
		if operator := operators[e.Op]; operator != nil {
			return operator(t.value(e.X), t.value(e.Y))
		}
	case *ast.CallExpr:
		if function := functions[types.ExprString(e.Fun)]; function != nil && len(e.Args) == 1 {
			return function(t.value(e.Args[0]))
		}
	}
	t.err = fmt.Errorf("column %d: cannot compute %s", tree.Pos(), types.ExprString(tree))
	return t.x
}
