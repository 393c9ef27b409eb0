# Shared by the scripts beside it: installs what is missing, and says so. Source it.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv="$root/.venv"

# A virtual desktop, and an editor to try it on.
DEMO_PACKAGES="xvfb openbox dbus at-spi2-core libxcb1 mousepad fonts-dejavu-core fonts-noto-cjk adwaita-icon-theme librsvg2-common"

install_packages() {
  local missing=() package sudo=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. Install the equivalents of these yourself: $*" >&2
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing with apt: ${missing[*]}" >&2
  local apt=("${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  "${apt[@]}" update >&2
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# Makes .venv hold Truehand and the pinned versions in the given lock file.
install_python() {
  local lock="$root/$1" stamp="$venv/.installed-$1" wanted
  wanted=$(cat "$lock" "$root/pyproject.toml" | cksum)
  [[ -f $stamp && $(<"$stamp") == "$wanted" ]] && return
  echo "Installing into .venv: Truehand, and the Python packages in $1" >&2
  if [[ ! -x $venv/bin/uv ]]; then
    python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
    python3 -c 'import sys; sys.exit(None if (3, 11) <= sys.version_info < (3, 15) else "Truehand needs Python 3.11 to 3.14.")'
    python3 -m venv "$venv"
    "$venv/bin/python" -m pip install -q --disable-pip-version-check uv
  fi
  "$venv/bin/uv" pip install -q --compile-bytecode --python "$venv/bin/python" -r "$lock" -e "$root"
  echo "$wanted" >"$stamp"
}
