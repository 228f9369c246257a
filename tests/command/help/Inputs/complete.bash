#!/usr/bin/env bash
# Prints what bash offers for the last of the words.
eval "$(profctl help --completion bash)"
COMP_WORDS=(profctl "$@")
COMP_CWORD=$#
_profctl
echo "offers: ${COMPREPLY[*]}."
