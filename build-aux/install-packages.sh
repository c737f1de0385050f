#!/bin/sh
# Installs those of the named Debian or Ubuntu packages that are missing. Fails where that cannot be done.
set -eu
command -v apt-get >/dev/null || exit 1
missing=
for package; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
echo "Installing:$missing"
$as_root apt-get update -qq
available=
for package in $missing; do
    if apt-cache policy "$package" | LC_ALL=C grep -q ' [0-9][0-9]* .*Packages'; then
        available="$available $package"
    else
        echo "This distribution has no package $package." >&2
    fi
done
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $available >/dev/null
[ "$available" = "$missing" ]
