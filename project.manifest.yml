# zl judges its own pull requests by these settings, in .github/workflows/zl.yml.
checks:
  test: {run: go test -short ./..., timeout: 30m}
  vet: {run: go vet ./..., tests: false}
gates:
  coverage: off # most tests start the built binary, which this gate cannot measure; scripts/verify.sh coverage does
