name: Tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.x"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "17"
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Let the sandbox's tests run, and fail if they cannot
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y bubblewrap
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          echo REQUIRE_SANDBOX=1 >> "$GITHUB_ENV"
      - run: python -m pip install -e ".[test]"
      - run: python -m pytest -n auto
        env:
          REQUIRE_JAVA: "1"
      - run: python -m pytest -m long
