# shellcheck shell=bash
# The set-up behind pipelines/demo and tests/run. Source it from the top of the checkout.

# Installs the packages listed in the given files that are not there yet.
install_packages() {
  install_listed "$@"
  # It holds the analytics library; before 1.24 it would bring hundreds of megabytes for nothing.
  if pkg-config --atleast-version=1.24 gstreamer-1.0; then
    install_listed <(echo libgstreamer-plugins-bad1.0-dev)
  fi
}

install_listed() {
  local package missing=() as_root=()
  while read -r package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done < <(grep -hv '^#' "$@" | sort -u)
  ((${#missing[@]})) || return 0

  ((EUID == 0)) || as_root=(sudo)
  echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# build_in FOLDER [MESON OPTION]...
build_in() {
  local folder=$1
  shift
  if [[ -f $folder/build.ninja ]]; then
    (($# == 0)) || meson configure "$folder" "$@"
  else
    meson setup "$folder" "$@"
  fi
  meson compile -C "$folder"
}
