name: zl
on:
  pull_request:
  pull_request_review: # an approval clears a test that now expects something else
    types: [submitted, dismissed]
  merge_group:
  push:
    branches:
      - main
permissions:
  contents: read
  pull-requests: write # to read the reviews and keep one comment; read is enough without the comment
jobs:
  completion-check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # zl needs the merge base
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: 'go.mod'
      # Pin this to a release or a commit.
      - uses: zl/zl@main
        with:
          comment: true
