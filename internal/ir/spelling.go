package ir

// Qualifiers are the words of a global that matter to linkers and to the writer, but not to passes.
type Qualifiers struct {
	DSOLocal    bool
	Storage     string // "dllimport" or "dllexport"
	ThreadLocal string // "thread_local", with its model
	UnnamedAddr string // "unnamed_addr" or "local_unnamed_addr"
	Comdat      string
	Trailer     string   // what else follows the section, as it was spelled
	Undeclared  bool     // an unknown intrinsic that is called with several types, so that no declaration fits
	VarAttrs    Attrs    // of a variable
	Pointees    []string // with typed pointers: what a variable, or a function's result and parameters, point to
}

// A Comdat is a named group of sections.
type Comdat struct{ Name, Selection string }

// Spelling is what only the writer needs of an instruction.
type Spelling struct {
	Pointee  string   // with typed pointers: what a load or a cast points to, unless the cast's operand does too
	PhiOrder []*Block // the predecessors as a phi listed them
	Bundles  []Bundle // of a call; their operands are its last Args
}

// A Bundle is an operand bundle, such as "align"(ptr %p, i64 8).
type Bundle struct {
	Tag      string
	Operands int
}

// Spelling returns how the instruction was spelled.
func (v *Value) Spelling() Spelling {
	if v.Notes == nil || v.Notes.Spelling == nil {
		return Spelling{}
	}
	return *v.Notes.Spelling
}

// CallArgs returns the arguments of a call or an intrinsic, without the callee and the operands of bundles.
func (v *Value) CallArgs() []*Value {
	args := v.Args
	for _, b := range v.Spelling().Bundles {
		args = args[:len(args)-b.Operands]
	}
	if v.Op == OpCall {
		return args[1:]
	}
	return args
}
