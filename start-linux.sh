#!/bin/sh
# Install Semantics Lab in this folder, and start it. Arguments go to the `semantics` command.
cd "$(dirname "$0")" || exit

# A double-click may give no terminal, and then nothing would show the progress or stop the app.
if [ $# = 0 ] && [ ! -t 0 ] && [ ! -t 1 ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ]; then
  for terminal in "x-terminal-emulator -e" "gnome-terminal --" "konsole -e" "xterm -e"; do
    # shellcheck disable=SC2086  # a program and its flag
    command -v "${terminal% *}" >/dev/null && exec $terminal sh "$PWD/start-linux.sh"
  done
fi

PATH=$PATH:${XDG_BIN_HOME:-$HOME/.local/bin}
if ! command -v uv >/dev/null; then
  echo "Installing uv, which fetches Python and the libraries, from https://astral.sh/uv"
  { curl -LsSf https://astral.sh/uv/install.sh || wget -qO- https://astral.sh/uv/install.sh; } | sh
fi
[ -d .venv ] || echo "The first start downloads the libraries, which takes a few minutes."
trap 'exit 130' INT
uv run semantics "$@"
status=$?
if [ $status != 0 ] && [ $status -lt 128 ] && [ -t 0 ]; then  # keep the message on the screen
  echo "Semantics Lab has stopped. For help, see docs/install.md. Press Enter to close."
  read -r _
fi
exit $status
