#!/bin/sh
# Install Semantics Lab in this folder, and start it. Arguments go to the `semantics` command.
export UV_PYTHON="${UV_PYTHON:-3.12}"  # the last for which macOS 12 has every library
exec sh "$(dirname "$0")/start-linux.sh" "$@"
