//go:build amd64 || arm64

package cuda

import (
	"fmt"

	"github.com/ebitengine/purego"
)

func openDriver(path string) (*driver, error) {
	library, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return nil, fmt.Errorf("the CUDA driver is not installed: %w", err)
	}
	d := new(driver)
	for name, function := range d.symbols() {
		address, err := purego.Dlsym(library, name)
		if err != nil {
			return nil, fmt.Errorf("the CUDA driver is older than version 11: %w", err)
		}
		purego.RegisterFunc(function, address)
	}
	return d, nil
}
