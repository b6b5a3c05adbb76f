package main

import (
	"errors"
	"io"
	"os"
	"strconv"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/ir/intake"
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

// readModule is readInput for a module, which is only looked at, and only until it has been compiled.
func readModule(path string) (name string, source []byte, err error) {
	if path == "-" {
		source, err = readStream(os.Stdin)
		return "<stdin>", source, err
	}
	f, err := openFile(path, os.O_RDONLY)
	if err != nil {
		return path, nil, err
	}
	if source = mapFile(f); source == nil {
		source, err = readStream(f)
	}
	adviseHugePages(len(source))
	return path, source, errors.Join(err, f.Close())
}

// readStream stops once there is more than the readers take.
func readStream(r io.Reader) ([]byte, error) {
	return io.ReadAll(io.LimitReader(r, intake.MaxFileSize+1))
}

const linkUsage = "a `LIB` of IR to take undefined functions from; may be repeated"

func openLibraries(paths []string) (libraries []*simtc.Library, err error) {
	for _, path := range paths {
		name, source, err := readModule(path)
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

// writeOutput writes a file, or standard output for "-". A regular file goes only once the new one is whole.
func writeOutput(path string, data []byte) error {
	if path == "-" {
		_, err := os.Stdout.Write(data)
		return err
	}
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return writeFile(path, data)
	}
	partial := path + ".partial" + strconv.Itoa(os.Getpid())
	if err := writeFile(partial, data); err != nil {
		return errors.Join(err, os.RemoveAll(partial))
	}
	_ = os.Remove(path) // renaming over it would make ext4 write the new file to disk at once
	return os.Rename(partial, path)
}

func writeFile(path string, data []byte) error {
	f, err := openFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}
