//go:build !linux || !(amd64 || arm64)

package cuda

import "errors"

func openDriver(string) (*driver, error) {
	return nil, errors.New("the CUDA driver is supported only on Linux, for amd64 and arm64")
}
