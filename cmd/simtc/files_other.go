//go:build !unix

package main

import "os"

func openFile(path string, flag int) (*os.File, error) { return os.OpenFile(path, flag, 0o666) }

func mapFile(*os.File) []byte { return nil }
