name: memory-cli
description: Audit the instruction files, and check the memory store if there is one.
branding:
  icon: check-circle
  color: green

inputs:
  base:
    description: >-
      Report only what broke since this commit, and compare recall with it. The default is the base
      of the pull request. With none, all is audited and nothing is compared.
    default: ${{ github.event.pull_request.base.sha }}
  store:
    description: The store's folder, if it is neither the top folder nor .memory.
    default: ""
  fail-on:
    description: What else fails the comparison, as for `diff --fail-on`, such as weakened,stale.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.13"
        update-environment: false

    - name: Install memory-cli
      id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/memory-cli"
        bin="$RUNNER_TEMP/memory-cli/bin"
        [ -d "$bin" ] || bin="$RUNNER_TEMP/memory-cli/Scripts"
        "$bin/python" -m pip install --quiet "$GITHUB_ACTION_PATH"
        echo "program=$bin/memory-cli" >> "$GITHUB_OUTPUT"

    - name: Audit, validate, test and diff
      shell: bash
      env:
        PROGRAM: ${{ steps.install.outputs.program }}
        BASE: ${{ inputs.base }}
        FAIL_ON: ${{ inputs.fail-on }}
        MEMORY_CLI_STORE: ${{ inputs.store }}
        MEMORY_CLI_OUTPUT: text
      run: |
        if [ -n "$BASE" ] && ! git merge-base "$BASE" HEAD > /dev/null 2>&1; then
          echo "::error::This clone lacks the base commit. Give actions/checkout fetch-depth: 0."
          exit 1
        fi
        failed=0
        "$PROGRAM" audit ${BASE:+--since "$BASE"} --format github || failed=1
        "$PROGRAM" audit ${BASE:+--since "$BASE"} --format markdown >> "$GITHUB_STEP_SUMMARY" || failed=1
        if [ -n "$MEMORY_CLI_STORE" ] || [ -f memory.config.json ] || [ -d .memory ]; then
          "$PROGRAM" validate || failed=1
          "$PROGRAM" test || failed=1
          if [ -n "$BASE" ]; then
            "$PROGRAM" diff "$BASE...HEAD" ${FAIL_ON:+--fail-on "$FAIL_ON"} --format markdown \
              | tee -a "$GITHUB_STEP_SUMMARY" || failed=1
          fi
        fi
        exit "$failed"
