package cuda

import (
	"errors"
	"fmt"
	"unsafe"
)

// ErrUnavailable is wrapped by the error of Open if there is no driver or no such card.
var ErrUnavailable = errors.New("no NVIDIA card can be used")

// An Error is a failure that the driver reports.
type Error struct {
	Doing   string // such as "launch @saxpy"
	Code    int    // a CUresult
	Name    string // such as CUDA_ERROR_ILLEGAL_ADDRESS
	Message string
	Log     string // of the driver's compiler, if it refused the PTX
}

func (e *Error) Error() string {
	text := fmt.Sprintf("the CUDA driver cannot %s: %s (%s)", e.Doing, e.Message, e.Name)
	if e.Log != "" {
		text += "\n" + e.Log
	}
	return text
}

type (
	status int32
	handle uintptr
)

// The constants of NVIDIA's "CUDA Driver API" that are used here.
const (
	success  status = 0
	notReady status = 600

	attributeMajor, attributeMinor = 75, 76 // of a device
	attributeDynamicShared         = 8      // of a function

	optionInfoLog, optionInfoLogSize   = 3, 4
	optionErrorLog, optionErrorLogSize = 5, 6
	optionVerbose                      = 12
)

// A driver is the functions of libcuda.
type driver struct {
	init                   func(flags uint32) status
	errorName, errorString func(s status, text **byte) status

	deviceGet       func(device *int32, ordinal int32) status
	deviceName      func(name *byte, size, device int32) status
	deviceAttribute func(value *int32, attribute, device int32) status
	contextRetain   func(context *handle, device int32) status
	contextRelease  func(device int32) status
	contextPush     func(context handle) status
	contextPop      func(context *handle) status

	alloc   func(address *uint64, size uint64) status
	free    func(address uint64) status
	copyIn  func(to uint64, from *byte, size uint64) status
	copyOut func(to *byte, from, size uint64) status

	moduleLoad        func(module *handle, image *byte, n uint32, options *int32, values *uintptr) status
	moduleUnload      func(module handle) status
	moduleFunction    func(function *handle, module handle, name string) status
	functionAttribute func(function handle, attribute, value int32) status
	launch            func(function handle, gridX, gridY, gridZ, blockX, blockY, blockZ, shared uint32, stream handle, params, extra *unsafe.Pointer) status

	eventCreate      func(event *handle, flags uint32) status
	eventRecord      func(event, stream handle) status
	eventQuery       func(event handle) status
	eventSynchronize func(event handle) status
	eventElapsed     func(milliseconds *float32, start, end handle) status
	eventDestroy     func(event handle) status
}

func (d *driver) symbols() map[string]any {
	return map[string]any{
		"cuInit": &d.init, "cuGetErrorName": &d.errorName, "cuGetErrorString": &d.errorString,
		"cuDeviceGet": &d.deviceGet, "cuDeviceGetName": &d.deviceName, "cuDeviceGetAttribute": &d.deviceAttribute,
		"cuDevicePrimaryCtxRetain": &d.contextRetain, "cuDevicePrimaryCtxRelease_v2": &d.contextRelease,
		"cuCtxPushCurrent_v2": &d.contextPush, "cuCtxPopCurrent_v2": &d.contextPop,
		"cuMemAlloc_v2": &d.alloc, "cuMemFree_v2": &d.free, "cuMemcpyHtoD_v2": &d.copyIn, "cuMemcpyDtoH_v2": &d.copyOut,
		"cuModuleLoadDataEx": &d.moduleLoad, "cuModuleUnload": &d.moduleUnload, "cuModuleGetFunction": &d.moduleFunction,
		"cuFuncSetAttribute": &d.functionAttribute, "cuLaunchKernel": &d.launch,
		"cuEventCreate": &d.eventCreate, "cuEventRecord": &d.eventRecord, "cuEventQuery": &d.eventQuery,
		"cuEventSynchronize": &d.eventSynchronize, "cuEventElapsedTime": &d.eventElapsed, "cuEventDestroy_v2": &d.eventDestroy,
	}
}

// check turns a status into an *Error, or nil.
func (d *driver) check(s status, doing string) error {
	if s == success {
		return nil
	}
	describe := func(get func(status, **byte) status) string {
		var text *byte
		if get(s, &text) != success || text == nil {
			return fmt.Sprint("error ", s)
		}
		return goString(text)
	}
	return &Error{Doing: doing, Code: int(s), Name: describe(d.errorName), Message: describe(d.errorString)}
}

func goString(text *byte) string {
	n := 0
	for *(*byte)(unsafe.Add(unsafe.Pointer(text), n)) != 0 {
		n++
	}
	return string(unsafe.Slice(text, n))
}
