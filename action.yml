name: zl completion check
description: Decide whether a pull request's work is done, from checks that zl runs itself
inputs:
  base:
    description: The revision to judge from. The default comes from the event.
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
  comment:
    description: Keep one comment on the pull request up to date with the brief verdict. It needs pull-requests write.
    default: "false"
  version:
    description: The release to download. The default is the action's own ref if that is a release; otherwise zl is built.
    default: ""
  token:
    description: For reading the reviews and writing the comment. The step that runs the checks does not get it.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - name: Download zl
      id: download
      shell: bash
      env:
        ZL_VERSION: ${{ inputs.version }}
        ZL_ACTION_REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" download
    - name: Restore an earlier build
      id: cache
      if: steps.download.outputs.key != ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/zl-bin
        key: ${{ steps.download.outputs.key }}
    - name: Build zl
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" build
    # It is saved before any of the project's code runs, and whatever the verdict will be.
    - name: Keep the build
      if: steps.download.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/zl-bin
        key: ${{ steps.download.outputs.key }}
    - name: Fetch the reviews
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" reviews
    - name: Judge
      shell: bash
      env:
        ZL_BASE: ${{ inputs.base }}
        ZL_TARGET: ${{ inputs.target }}
        ZL_CHECK: ${{ inputs.check }}
        ZL_SIGNED: ${{ inputs.require-signed }}
        ZL_SARIF: ${{ inputs.sarif }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" judge
    - name: Comment
      if: ${{ !cancelled() && inputs.comment == 'true' }}
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" comment
