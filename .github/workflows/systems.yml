# Install with the file that a student would double-click, then run the tests that need no browser.
name: Windows and macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: windows-latest, python: "3.13", start: .\start-windows.bat }
          - { system: macos-latest, python: "3.12", start: ./start-mac.command }
          - { system: macos-15-intel, python: "3.12", start: ./start-mac.command }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    env:
      UV_PYTHON: ${{ matrix.python }}
      CI: ""  # with it, a test fails if it skips, and some do not apply to these systems
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
      - run: ${{ matrix.start }} --help
      - run: uv run --extra dev --extra neural pytest -n 3 --dist loadfile --ignore tests/browser
