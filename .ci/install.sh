# shellcheck shell=bash

# Installs those of these Debian packages that are missing.
need_packages() {
  local missing=() package as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  # Two scripts may ask at once, and apt refuses the second.
  local apt=("${as_root[@]}" flock /var/lib/apt env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  "${apt[@]}" update
  "${apt[@]}" install -y "${missing[@]}" >/dev/null
}

# From here on, `cargo` is the oldest Rust that the crate supports, with aarch64 and wasm32.
use_oldest_rust() {
  local rust toolchain arm=aarch64-unknown-linux-gnu wasm=wasm32-unknown-unknown
  rust=$(sed -n 's/^rust-version = "\(.*\)"/\1.0/p' Cargo.toml)
  # Where rustup cannot fetch a toolchain, conda-forge has the same one.
  toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/lockcast/rust-$rust
  if [ ! -x "$toolchain/bin/cargo" ] &&
    rustup toolchain install "$rust" --no-self-update --profile minimal -c clippy -t $arm -t $wasm 2>/dev/null; then
    export RUSTUP_TOOLCHAIN=$rust
  else
    [ -x "$toolchain/bin/cargo" ] ||
      micromamba create -q -y -p "$toolchain" -c conda-forge "rust=$rust" rust-std-$arm rust-std-$wasm
    export PATH=$toolchain/bin:$PATH
    export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=/usr/bin/gcc
  fi
  rustc --version | grep "^rustc $rust"
}
