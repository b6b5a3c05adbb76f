//go:build unix

package main

import (
	"os"
	"syscall"
)

// openFile is os.OpenFile without setting up the network poller, which cannot watch a regular file anyway.
func openFile(path string, flag int) (*os.File, error) {
	fd, err := syscall.Open(path, flag|syscall.O_CLOEXEC, 0o666)
	if err != nil {
		return os.OpenFile(path, flag, 0o666) // it knows when to try again, and how to word the error
	}
	return os.NewFile(uintptr(fd), path), nil
}

// mapFile returns the contents of a regular file without copying them, or nil. They stay until the process ends.
func mapFile(f *os.File) []byte {
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := syscall.Mmap(int(f.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_PRIVATE)
	return data
}
