version: "2"
run:
  timeout: 5m
formatters:
  enable: [gofmt]
linters:
  enable: [bodyclose, copyloopvar, depguard, errorlint, forbidigo, gochecknoinits, misspell, nilerr, nolintlint, revive, unconvert, unparam, usetesting]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, os.Remove, os.RemoveAll, (*os.File).Close, (*os.Root).Close, (io.Closer).Close, (net.Conn).Close]
    misspell:
      ignore-rules: [licence, artefact]
    revive:
      rules: [{ name: exported }, { name: package-comments }, { name: var-naming }, { name: unused-parameter }, { name: indent-error-flow }]
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print.*|print|println|os\.(Exit|Stdout|Stderr|Stdin|Args))$
          msg: only cmd prints, reads arguments or exits
        - pattern: ^time\.(Now|Since)$
          msg: a rule gets the time as a fact
    depguard:
      # Imports run one way: schemas, planning, policy and evidence, workflow, gates, internal/govern, cmd.
      rules:
        flags:
          files: ["!**/cmd/**"]
          deny: [{ pkg: github.com/urfave/cli, desc: only cmd parses flags }, { pkg: github.com/zl/zl/cmd, desc: cmd is the top }]
        validator:
          files: ["!**/schemas/*.go"]
          deny: [{ pkg: github.com/santhosh-tekuri/jsonschema, desc: the validator stays behind schemas }]
        below-policy:
          files: ["**/planning/*.go", "**/schemas/*.go", "**/evidence/**"]
          deny: [{ pkg: github.com/zl/zl/policy }]
        below-evidence:
          files: ["**/planning/*.go", "**/schemas/*.go", "**/policy/*.go"]
          deny: [{ pkg: github.com/zl/zl/evidence }]
        below-workflow:
          files: ["**/planning/*.go", "**/schemas/*.go", "**/policy/*.go", "**/evidence/**"]
          deny: [{ pkg: github.com/zl/zl/workflow }, { pkg: github.com/zl/zl/gates }]
        below-govern:
          files: ["**/planning/*.go", "**/schemas/*.go", "**/policy/*.go", "**/evidence/**", "**/workflow/*.go", "**/gates/*.go", "**/runtimepacks/*.go"]
          deny: [{ pkg: github.com/zl/zl/internal/govern }]
        pure:
          files: ["**/gates/*.go"]
          deny: [{ pkg: os, desc: gates touch no file or process }, { pkg: io, desc: gates touch no file }, { pkg: net, desc: gates use no network }]
  exclusions:
    rules:
      - { path: ^(cmd|scripts)/, linters: [forbidigo] }
      - { path-except: ^gates/, linters: [forbidigo], text: a rule gets the time }
issues:
  max-same-issues: 0
  max-issues-per-linter: 0
