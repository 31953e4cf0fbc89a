name: check

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13", "3.14"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: requirements-dev.txt
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: tools
          create-args: --channel conda-forge minio-server
          micromamba-root-path: ${{ runner.temp }}/micromamba
          init-shell: none
      # The runner comes with Docker, Compose and Chromium.
      - name: Install what the tests drive
        run: |
          sudo apt-get update
          sudo apt-get install --yes nginx postgresql strace
          sudo ln -s "$RUNNER_TEMP/micromamba/envs/tools/bin/minio" /usr/local/bin/
      - run: ./check.sh --all
