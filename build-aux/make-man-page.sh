#!/bin/sh
# Writes the man page of the program given, from its own --help.
set -eu
program=$1

show() {
    echo .nf
    "$program" "$@" --help | sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e 's/^/\\\&/'
    echo .fi
}

describe() {
    for command in $("$program" "$@" --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]\{1,\}\) .*/\1/p'); do
        echo ".SS trifid" "$@" "$command"
        show "$@" "$command"
        (describe "$@" "$command")
    done
}

cat <<PAGE
.TH TRIFID 1 "" "$("$program" --version)" "User Commands"
.SH NAME
trifid \\- molecular spectra and image convolution on CPUs and GPUs
.SH DESCRIPTION
$(show)
.SH COMMANDS
$(describe)
.SH ENVIRONMENT
.TP
.B TRIFID_DEVICE
The device, unless \\-\\-device names one.
.TP
.B TRIFID_CACHE_DIR
Where compiled kernels are kept.
.TP
.B OMP_NUM_THREADS
The CPU's threads.
.SH EXIT STATUS
0 for success, 1 for a failure, and 2 for misuse.
.SH SEE ALSO
The manual, in the doc folder of Trifid's source.
PAGE
