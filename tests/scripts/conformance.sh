#!/bin/sh
# The conformance suite, which takes longest. As a script it starts first, since make starts programs' tests last.
exec tests/conformance_tests
