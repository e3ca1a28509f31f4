# shellcheck shell=bash
# Finds or installs what the other scripts need. Source it from the project's root.

CAROM_CACHE="${XDG_CACHE_HOME:-$HOME/.cache}/carom"
CONDA_RUST_VERSION=1.94.0
NODE_VERSION=v22.22.3

say() { printf '%s\n' "$*" >&2; }
fail() { say "error: $*"; exit 1; }
has() { command -v "$1" >/dev/null 2>&1; }

# install_packages PACKAGE...: Debian's packages, as root or through sudo.
install_packages() {
    local as_root=() by_hand="sudo apt-get update && sudo apt-get install -y $*"
    has apt-get || fail "install these with your system's package manager, then run this again: $*"
    if [ "$(id -u)" != 0 ]; then
        { has sudo && sudo true; } || fail "run this, then try again: $by_hand"
        as_root=(sudo)
    fi
    say "Installing system packages: $*"
    { "${as_root[@]}" apt-get update -qq &&
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
    } >/dev/null || fail "could not install them; try: $by_hand"
}

# need_command COMMAND PACKAGE...: installs the packages if the command is missing.
need_command() {
    has "$1" || install_packages "${@:2}"
}

# conda_install DIR PACKAGE...: conda-forge's packages, into a folder of their own.
conda_install() {
    say "Installing from conda-forge into $1: ${*:2}"
    mkdir -p "$(dirname "$1")"
    micromamba create -y -q -p "$1" -c conda-forge "${@:2}" >&2 || fail "conda-forge did not supply ${*:2}"
}

# need_node: puts Node.js 22.18 or later, which runs TypeScript as it is, on PATH.
need_node() {
    local dir="$CAROM_CACHE/node"
    node_is_recent && return
    if [ ! -x "$dir/bin/node" ]; then
        if has micromamba; then conda_install "$dir" nodejs=22; else download_node "$dir"; fi
    fi
    PATH="$dir/bin:$PATH"
    node_is_recent || fail "Node.js 22.18 or later is needed: see https://nodejs.org/en/download"
}

node_is_recent() {
    has node && [ "$(node -p process.features.typescript)" = strip ]
}

# download_node DIR
download_node() {
    local system machine
    system=$(uname -s | tr '[:upper:]' '[:lower:]')
    machine=$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
    need_command curl curl ca-certificates
    say "Installing Node.js $NODE_VERSION into $1"
    mkdir -p "$1"
    curl -fsSL "https://nodejs.org/dist/$NODE_VERSION/node-$NODE_VERSION-$system-$machine.tar.gz" |
        tar -xz --strip-components 1 -C "$1" || fail "install Node.js 22.18 or later: see https://nodejs.org/en/download"
}

# need_npm_packages DIR [--omit=KIND]: installs what its lock file lists, unless that is there already.
need_npm_packages() {
    local mark="node_modules/.installed"
    need_node
    # Whoever has all the packages keeps them.
    [ ! -e "$1/$mark" ] || set -- "$1"
    mark+=${2:-}
    cmp -s "$1/package-lock.json" "$1/$mark" && return
    say "Installing npm packages into $1/node_modules"
    (cd "$1" && npm ci "${@:2}" --no-audit --no-fund --loglevel error >&2 && cp package-lock.json "$mark") ||
        fail "npm could not install the packages of $1"
}

# need_python_packages: puts a virtual environment with the bots' and the tests' packages on PATH.
need_python_packages() {
    local venv="$CAROM_CACHE/python" lists=(examples/bots/requirements.txt tests/requirements.txt)
    if ! cat "${lists[@]}" | cmp -s - "$venv/installed.txt"; then
        python3 -c 'import ensurepip' 2>/dev/null || install_packages python3 python3-venv
        say "Installing Python packages from PyPI into $venv"
        { python3 -m venv --clear "$venv" && "$venv/bin/pip" install -q "${lists[@]/#/-r}" >&2; } ||
            fail "pip could not install the packages of ${lists[*]}; they need Python 3.11 or later"
        cat "${lists[@]}" >"$venv/installed.txt"
    fi
    PATH="$venv/bin:$PATH"
}

# use_rust_target TRIPLE: makes `cargo --target TRIPLE` work, and sets CARGO_TARGET_DIR to where it builds.
# It may put a second toolchain first on PATH, so call it in a subshell.
use_rust_target() {
    local triple=$1 dir="$CAROM_CACHE/rust-$CONDA_RUST_VERSION"
    need_rust
    export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/target}"
    [ -d "$(rustc --print sysroot)/lib/rustlib/$triple" ] && return
    if [ ! -d "$dir/lib/rustlib/$triple" ]; then
        say "Installing Rust's $triple target"
        has rustup && rustup target add "$triple" >&2 && return
        has micromamba || fail "run this, then try again: rustup target add $triple"
        say "rustup did not supply it."
        conda_install "$dir" "rust=$CONDA_RUST_VERSION" \
            "rust-std-wasm32-unknown-unknown=$CONDA_RUST_VERSION" \
            "rust-std-aarch64-unknown-linux-gnu=$CONDA_RUST_VERSION"
    fi
    # Two compilers that share a folder rebuild each other's work.
    export PATH="$dir/bin:$PATH" CARGO_TARGET_DIR="$CARGO_TARGET_DIR/conda"
}

# need_rust: Rust, and the C compiler that it links with and that builds SQLite.
need_rust() {
    has cargo || PATH="$HOME/.cargo/bin:$PATH"
    if ! has cargo; then
        need_command curl curl ca-certificates
        say "Installing Rust into ~/.cargo with rustup"
        curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path >&2 ||
            fail "Rust is needed: see https://rustup.rs"
    fi
    need_command cc gcc libc6-dev
}

# need_rust_component SUBCOMMAND COMPONENT
need_rust_component() {
    cargo "$1" --version >/dev/null 2>&1 && return
    say "Installing Rust's $2"
    rustup component add "$2" >&2 || fail "install $2 for your Rust toolchain, then run this again"
}

# need_servers: puts nginx, PgBouncer and PostgreSQL's programs on PATH, where Debian does not.
need_servers() {
    PATH="$PATH:/usr/sbin"
    need_command nginx nginx
    [ -n "$(compgen -G '/usr/lib/postgresql/*/bin/initdb')" ] || need_command initdb postgresql
    need_command pgbouncer pgbouncer
    has initdb || PATH="$PATH:$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)"
}

# start_job COMMAND...: runs it in the background as $job. Whatever it has started ends when this shell does.
start_job() {
    # A process group of its own, so that one signal reaches its compilers too.
    set -m
    "$@" </dev/null &
    job=$!
    set +m
    trap 'kill -- "-$job" 2>/dev/null || true' EXIT
}

# finish_job: waits for that job, and gives its status.
finish_job() {
    local status=0
    wait "$job" || status=$?
    trap - EXIT
    return "$status"
}
