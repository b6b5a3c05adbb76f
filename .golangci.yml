version: "2"
linters:
  default: standard
  enable: [copyloopvar, misspell, nilerr, unconvert, wastedassign]
  settings:
    misspell:
      ignore-rules: [rela] # ELF's relocations with an addend
formatters:
  enable: [gofmt]
