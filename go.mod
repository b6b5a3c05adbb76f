module github.com/simtc/simtc

go 1.26
