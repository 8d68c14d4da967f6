version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, unconvert]
  settings:
    staticcheck:
      dot-import-whitelist: # How avo's programs are written.
        - github.com/mmcloughlin/avo/build
        - github.com/mmcloughlin/avo/operand
  exclusions:
    rules: # The programs take their terminal as an io.Writer, so that tests can read it.
      - { path: examples/, linters: [errcheck], text: fmt\.Fprint }
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
