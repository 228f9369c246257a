name: Install profctl
description: Builds profctl on an Ubuntu or Debian runner, and puts it on PATH for the later steps.
inputs:
  compilers:
    description: >
      The compilers that the job builds with, separated by spaces. Each is gcc or clang for the
      runner's own, or a version such as gcc-14 or clang-18, which is installed if it is missing.
    default: gcc
runs:
  using: composite
  steps:
    - shell: bash
      # An input reaches the script as a variable, so that the shell never reads it as code.
      env:
        PROFCTL_ACTION_COMPILERS: ${{ inputs.compilers }}
      run: '"$GITHUB_ACTION_PATH/scripts/action-install"'
branding:
  icon: check-circle
  color: green
