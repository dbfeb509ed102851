version: "2"
run:
  timeout: 10m
formatters:
  enable: [gofmt]
linters:
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gochecknoinits
    - lll
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - os.Remove
        - os.RemoveAll
        - (*github.com/gofrs/flock.Flock).Close
        - (*os.File).Close
        - (*os.Root).Close
        - (io.Closer).Close
        - (net.Conn).Close
    lll:
      line-length: 140
      tab-width: 1
    misspell:
      ignore-rules: [licence, artefact]
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: var-naming
        - name: unused-parameter
        - name: indent-error-flow
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print.*|print|println|os\.(Exit|Stdout|Stderr|Stdin|Args))$
          msg: only cmd prints, reads arguments or exits
        - pattern: ^time\.(Now|Since|Until)$
          msg: the clock is passed in
    depguard:
      # docs/architecture.md describes the layers.
      rules:
        flags:
          files: ["!**/cmd/**"]
          deny:
            - { pkg: github.com/urfave/cli, desc: only cmd parses flags }
            - { pkg: github.com/zl/zl/cmd, desc: cmd is the top }
        validator:
          files: ["!**/schemas/*.go"]
          deny:
            - { pkg: github.com/santhosh-tekuri/jsonschema, desc: the validator stays behind schemas }
        base:
          files: ["**/internal/base/**", "**/internal/text/*.go", "**/internal/git/*.go", "**/schemas/*.go"]
          list-mode: lax
          allow:
            - github.com/zl/zl/internal/base/
            - github.com/zl/zl/internal/text
            - github.com/zl/zl/schemas
          deny:
            - { pkg: github.com/zl/zl/, desc: the base knows nothing above it }
        public:
          files:
            - "**/planning/*.go"
            - "**/policy/*.go"
            - "**/evidence/*.go"
            - "**/trace/*.go"
            - "**/workflow/*.go"
            - "**/gates/*.go"
            - "**/runtimepacks/*.go"
          list-mode: lax
          allow:
            - github.com/zl/zl/internal/agent/runtimes
            - github.com/zl/zl/internal/base/
            - github.com/zl/zl/internal/check/ # its parts, and not the use case itself
            - github.com/zl/zl/internal/deps
            - github.com/zl/zl/internal/docs/prose
            - github.com/zl/zl/internal/export/cijob
            - github.com/zl/zl/internal/git
            - github.com/zl/zl/internal/layout
            - github.com/zl/zl/internal/proof$
            - github.com/zl/zl/internal/taskplan
            - github.com/zl/zl/internal/text
            - github.com/zl/zl/internal/toolchain
            - github.com/zl/zl/internal/trace
          deny:
            - { pkg: github.com/zl/zl/internal/, desc: a public package imports no use case }
        light:
          files: ["**/planning/*.go", "**/policy/*.go", "**/evidence/*.go", "**/trace/*.go", "**/workflow/*.go", "**/gates/*.go"]
          deny:
            - { pkg: modernc.org/sqlite, desc: the rules need no heavy library }
            - { pkg: github.com/klippa-app/go-pdfium, desc: the rules need no heavy library }
            - { pkg: github.com/xuri/excelize, desc: the rules need no heavy library }
            - { pkg: github.com/tree-sitter/, desc: the rules need no heavy library }
        below-policy:
          files: ["**/planning/*.go", "**/evidence/*.go"]
          deny: [{ pkg: github.com/zl/zl/policy }]
        below-evidence:
          files: ["**/planning/*.go", "**/policy/*.go"]
          deny: [{ pkg: github.com/zl/zl/evidence }]
        below-workflow:
          files: ["**/planning/*.go", "**/policy/*.go", "**/evidence/*.go", "**/trace/*.go"]
          deny: [{ pkg: github.com/zl/zl/workflow }, { pkg: github.com/zl/zl/gates }]
        judge:
          files: ["**/internal/judge/*.go"]
          deny:
            - { pkg: github.com/zl/zl/internal/check$, desc: judging runs nothing }
            - { pkg: github.com/zl/zl/internal/check/execute, desc: judging runs nothing }
            - { pkg: github.com/zl/zl/internal/check/variant, desc: judging runs nothing }
            - { pkg: github.com/zl/zl/internal/record, desc: judging records nothing }
            - { pkg: github.com/zl/zl/internal/lifecycle, desc: judging records nothing }
        pure:
          files: ["**/gates/*.go", "!$test"]
          deny:
            - { pkg: os, desc: gates touch no file or process }
            - { pkg: io, desc: gates touch no file }
            - { pkg: net, desc: gates use no network }
  exclusions:
    rules:
      - { path: ^(cmd|scripts)/, linters: [forbidigo], text: only cmd prints }
      # These make the clock.
      - { path: ^(cmd/zl/internal/cli/(invocation|cmd_mcp)|evidence/runner)\.go$, linters: [forbidigo], text: the clock is passed in }
      # These measure a duration, or wait for a real process.
      - path: ^(cmd/zl/internal/cli/progress\.go|internal/agent/mcpserver/progress\.go|internal/base/process/|scripts/)|_test\.go$
        linters: [forbidigo]
        text: the clock is passed in
      # This compares the times that the file system gives its own files.
      - { path: ^internal/check/replayfolder/, linters: [forbidigo], text: the clock is passed in }
      # A struct tag cannot be split.
      - { source: '^\s*\w+ +\S+ +`\w+:".*"`$', linters: [lll] }
issues:
  max-same-issues: 0
  max-issues-per-linter: 0
