#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. Written by `grade package gradescope`.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
export DEBIAN_FRONTEND=noninteractive

packages=()
command -v python3 >/dev/null || packages+=(python3)
# With the recommended packages too: without them, gcc has no C library to link to.
if [ "${#packages[@]}" -gt 0 ] && command -v apt-get >/dev/null; then
  apt-get update
  apt-get install -y "${packages[@]}"
fi

if [ -f "$source/course_setup.sh" ]; then
  bash -e "$source/course_setup.sh"
fi

if ! python3 -I -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
  echo "grade needs Python 3.10 or later. Choose Ubuntu 22.04 or later as the base image." >&2
  exit 1
fi
python3 -I -m compileall -q "$source/lib/graders"
# A fault found now stops the build, rather than the first student.
python3 -I "$source/lib/graders/packaging/scripts/start.py" check "$source/.."
