// Command capi is simtc as a C library. simtc.h describes it, and entry.c leads here.
package main

/*
#include "simtc.h"

__attribute__((visibility("hidden")))
simtc_status give_result(simtc_result *result, simtc_status status, const void *data, size_t size);
*/
import "C"

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/ir/intake"
)

func main() {}

// ballast is never touched, so it takes no memory. It makes the heap look large enough that the collector does
// not run after every few small kernels.
var ballast = make([]byte, 8<<20)

var (
	libraries   sync.Map // from C.simtc_library to *simtc.Library
	lastLibrary atomic.Uint64
)

//export simtcGoCompile
func simtcGoCompile(source unsafe.Pointer, size C.size_t, options *C.simtc_options, result *C.simtc_result) C.simtc_status {
	return answer(result, func() ([]byte, error) {
		o, err := convertOptions(options)
		if err != nil {
			return nil, err
		}
		input, err := copyInput(source, size)
		if err != nil {
			return nil, err
		}
		program, err := simtc.Compile(context.Background(), input, o)
		if err != nil {
			return nil, err
		}
		return program.Code, nil
	})
}

//export simtcGoChips
func simtcGoChips(result *C.simtc_result) C.simtc_status {
	return answer(result, func() ([]byte, error) { return []byte(strings.Join(simtc.Chips(), "\n") + "\n"), nil })
}

//export simtcGoOpenLibrary
func simtcGoOpenLibrary(source unsafe.Pointer, size C.size_t, name *C.char, handle *C.simtc_library, result *C.simtc_result) C.simtc_status {
	return answer(result, func() ([]byte, error) {
		input, err := copyInput(source, size)
		if err != nil {
			return nil, err
		}
		library, err := simtc.OpenLibrary(C.GoString(name), input)
		if err == nil {
			*handle = C.simtc_library(lastLibrary.Add(1))
			libraries.Store(*handle, library)
		}
		return nil, err
	})
}

//export simtcGoCloseLibrary
func simtcGoCloseLibrary(handle C.simtc_library) { libraries.Delete(handle) }

// copyInput brings the input into Go's heap, so that no pointer to it outlives the caller's memory.
func copyInput(source unsafe.Pointer, size C.size_t) ([]byte, error) {
	if size > intake.MaxFileSize {
		return nil, &simtc.Error{Message: fmt.Sprintf("the input has %d bytes; the limit is %d", size, intake.MaxFileSize)}
	}
	return C.GoBytes(source, C.int(size)), nil
}

func convertOptions(options *C.simtc_options) (simtc.Options, error) {
	const undefined = 255 // so that a large number is not cut to a valid one
	o := simtc.Options{
		Chip: C.GoString(options.chip), Name: C.GoString(options.name), Jobs: int(options.jobs),
		Features: strings.FieldsFunc(C.GoString(options.features), func(r rune) bool { return r == ',' }),
		Level:    simtc.Level(min(options.level, undefined)), Format: simtc.Format(min(options.format, undefined)),
	}
	for _, handle := range unsafe.Slice(options.libraries, options.library_count) {
		library, ok := libraries.Load(handle)
		if !ok {
			return o, &simtc.OptionError{Message: fmt.Sprintf("library %d is not open", handle)}
		}
		o.Libraries = append(o.Libraries, library.(*simtc.Library))
	}
	return o, nil
}

// answer does the work of a call, and gives the caller its output or its error.
func answer(result *C.simtc_result, work func() ([]byte, error)) (status C.simtc_status) {
	give := func(status C.simtc_status, data []byte) C.simtc_status {
		return C.give_result(result, status, unsafe.Pointer(unsafe.SliceData(data)), C.size_t(len(data)))
	}
	defer func() {
		if cause := recover(); cause != nil {
			status = give(C.SIMTC_BUG, fmt.Append(nil, "internal error: ", cause))
		}
		runtime.KeepAlive(ballast)
	}()
	output, err := work()
	if err == nil {
		return give(C.SIMTC_OK, output)
	}
	status = C.SIMTC_BUG
	if e, ok := errors.AsType[*simtc.Error](err); ok {
		status, result.line, result.column = C.SIMTC_BAD_INPUT, C.int(e.Line), C.int(e.Column)
	} else if _, ok := errors.AsType[*simtc.OptionError](err); ok {
		status = C.SIMTC_BAD_CALL
	}
	return give(status, []byte(err.Error()))
}
