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

  packaging:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/check-packaging

  python:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: scripts/check-installs wheel pip-git

  package:
    runs-on: ubuntu-24.04
    # An older system, so that the archive needs no glibc later than 2.35.
    container: ubuntu:22.04
    timeout-minutes: 60
    steps:
      # Without git, the checkout would be no repository to install from.
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates curl git
      - uses: actions/checkout@v5
      # The checkout belongs to the runner's user, and the container runs as root.
      - run: git config --global --add safe.directory '*'
      - run: scripts/check-installs git crates archive
      - uses: actions/upload-artifact@v4
        with:
          name: carom
          path: target/archive/*.tar.gz
          if-no-files-found: error
