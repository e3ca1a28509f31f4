name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      # Ubuntu's chromium package is a snap. The runner has Chrome.
      CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v5
      - run: scripts/test
      - run: scripts/determinism aarch64

  package:
    # The older system, so that the archive needs an older glibc.
    runs-on: ubuntu-22.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/check-packaging
      - run: scripts/check-installs
      - uses: actions/upload-artifact@v4
        with:
          name: carom
          path: target/archive/*.tar.gz
          if-no-files-found: error
