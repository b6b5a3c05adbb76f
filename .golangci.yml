version: "2"
linters:
  default: standard
  enable: [copyloopvar, misspell, nilerr, unconvert, wastedassign]
formatters:
  enable: [gofmt]
