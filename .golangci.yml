version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, unconvert]
  settings:
    staticcheck:
      dot-import-whitelist: # How avo's programs are written.
        - github.com/mmcloughlin/avo/build
        - github.com/mmcloughlin/avo/operand
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
