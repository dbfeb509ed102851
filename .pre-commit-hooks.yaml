# For https://pre-commit.com. Both call the zl on PATH.
- id: zl-check
  name: zl check
  description: Runs the tests on the change, and looks at what it did to them.
  entry: zl check --brief
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
- id: zl-permissions
  name: zl permissions
  description: Refuses a commit that the active workflow or grant withholds.
  entry: zl git-hooks run pre-commit
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
