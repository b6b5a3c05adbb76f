package ir

import (
	"fmt"
	"strings"
)

// A Pos is a place in the source: a byte offset plus one, or 0 if there is none.
type Pos uint32

// A Source is the input that a module was read from.
type Source struct {
	Name string
	Text string // empty for bitcode

	// Locate, if set, finds the places of a module that was built and not read.
	Locate func(Pos) (file string, line int)
}

// An Error is input that is wrong or unsupported.
type Error struct {
	File         string
	Line, Column int    // from 1; 0 if unknown
	Func         string // may be empty
	Message      string
}

func (e *Error) Error() string {
	var s strings.Builder
	if e.File != "" {
		s.WriteString(e.File)
		if e.Line > 0 {
			fmt.Fprintf(&s, ":%d", e.Line)
		}
		if e.Column > 0 {
			fmt.Fprintf(&s, ":%d", e.Column)
		}
		s.WriteString(": ")
	}
	if e.Func != "" {
		fmt.Fprintf(&s, "in @%s: ", e.Func)
	}
	return s.String() + e.Message
}

// Errorf returns an error at a place in the source, which may be nil.
func (s *Source) Errorf(pos Pos, format string, args ...any) *Error {
	e := &Error{Message: fmt.Sprintf(format, args...)}
	if s == nil {
		return e
	}
	e.File = s.Name
	if pos > 0 && s.Locate != nil {
		e.File, e.Line = s.Locate(pos)
	} else if pos > 0 && int(pos) <= len(s.Text)+1 {
		before := s.Text[:pos-1]
		e.Line, e.Column = strings.Count(before, "\n")+1, len(before)-strings.LastIndexByte(before, '\n')
	}
	return e
}

// Quote returns the name and number of the line that holds a place, and its text. Both are empty if it is unknown.
func (s *Source) Quote(pos Pos) (location, text string) {
	at := s.Errorf(pos, "")
	if at.Column == 0 {
		return "", ""
	}
	text, _, _ = strings.Cut(s.Text[int(pos)-at.Column:], "\n")
	return fmt.Sprintf("%s:%d", at.File, at.Line), strings.Join(strings.Fields(text), " ")
}

// Errorf returns an error at a place in the function, or at its start if pos is 0.
func (f *Func) Errorf(pos Pos, format string, args ...any) *Error {
	if pos == 0 {
		pos = f.Pos
	}
	e := f.Module.Source.Errorf(pos, format, args...)
	e.Func = strings.Clone(f.Name) // the name is part of the source, which the error may outlive
	return e
}

// Refuse abandons the compilation of a function because of an instruction. It panics, so that passes need
// not hand errors up; whoever runs them defers Catch.
func (f *Func) Refuse(v *Value, format string, args ...any) { panic(f.Errorf(v.Pos, format, args...)) }

// Catch, when deferred, turns a panic with an *Error into that error.
func Catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case *Error:
		*err = r
	default:
		panic(r)
	}
}
