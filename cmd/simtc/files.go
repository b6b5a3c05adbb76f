package main

import (
	"errors"
	"io"
	"os"
	"strconv"

	"github.com/simtc/simtc"
)

// readInput reads a file, or standard input for "-", and returns it with its name for messages.
func readInput(path string) (name string, data []byte, err error) {
	if path == "-" {
		data, err = io.ReadAll(os.Stdin)
		return "<stdin>", data, err
	}
	data, err = os.ReadFile(path)
	return path, data, err
}

const linkUsage = "a `LIB` of IR to take undefined functions from; may be repeated"

func openLibraries(paths []string) (libraries []*simtc.Library, err error) {
	for _, path := range paths {
		name, source, err := readInput(path)
		if err != nil {
			return nil, err
		}
		library, err := simtc.OpenLibrary(name, source)
		if err != nil {
			return nil, err
		}
		libraries = append(libraries, library)
	}
	return libraries, nil
}

// writeOutput writes a file, or standard output for "-". A regular file is replaced whole or not at all.
func writeOutput(path string, data []byte) error {
	if path == "-" {
		_, err := os.Stdout.Write(data)
		return err
	}
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o666)
	}
	partial := path + ".partial" + strconv.Itoa(os.Getpid())
	if err := os.WriteFile(partial, data, 0o666); err != nil {
		return errors.Join(err, os.RemoveAll(partial))
	}
	return os.Rename(partial, path)
}
