name: zl completion check
description: Decide whether a pull request's work is done, from checks that zl runs itself
inputs:
  base:
    description: The revision to judge from. The default is the pull request's target.
    default: ""
  target:
    description: The project's folder
    default: .
  check:
    description: Judge only these checks, separated by commas, to split them over a matrix
    default: ""
  require-signed:
    description: Count only signed acceptances, waivers and grants
    default: "false"
  sarif:
    description: A file to write the findings to
    default: ""
runs:
  using: composite
  steps:
    # Go fetches the toolchain that zl needs, and leaves the job's own in place for the project's checks.
    - name: Build zl
      shell: bash
      run: GOTOOLCHAIN=auto go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/zl-bin/" ./cmd/zl
    - name: Judge
      shell: bash
      env:
        ZL_BASE: ${{ inputs.base }}
        ZL_TARGET: ${{ inputs.target }}
        ZL_CHECK: ${{ inputs.check }}
        ZL_SIGNED: ${{ inputs.require-signed }}
        ZL_SARIF: ${{ inputs.sarif }}
      run: |
        "$RUNNER_TEMP/zl-bin/zl" completion-check --rerun --target "$ZL_TARGET" --require-signed="$ZL_SIGNED" \
          ${ZL_BASE:+--base "$ZL_BASE"} ${ZL_CHECK:+--check "$ZL_CHECK"} ${ZL_SARIF:+--sarif "$ZL_SARIF"}
