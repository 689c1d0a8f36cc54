# The Debian and Ubuntu packages that the project needs, and a function that installs the missing ones.
# shellcheck shell=bash disable=SC2034,SC2154

build_packages=(
    g++ cmake ninja-build
    qt6-base-dev qt6-svg-dev qt6-qpa-plugins libgl-dev libqcustomplot-dev
    nlohmann-json3-dev libfmt-dev libutfcpp-dev liblzma-dev zlib1g-dev libzstd-dev libgif-dev
    fonts-inter fonts-jetbrains-mono
)
# Without its plugin, Qt shows the window through Xwayland.
[[ -z ${WAYLAND_DISPLAY:-} ]] || build_packages+=(qt6-wayland)
debian_packages=(dpkg-dev file)
portable_packages=(patchelf qt6-wayland)
windows_packages=(
    g++-mingw-w64-x86-64-posix libz-mingw-w64-dev cmake ninja-build make dpkg-dev pkgconf nsis zip
    g++ qt6-base-dev qt6-base-dev-tools qt6-base-private-dev nlohmann-json3-dev libutfcpp-dev
    fonts-inter fonts-jetbrains-mono
)
wine_packages=(wine wine64 fonts-wine xvfb xauth xdotool imagemagick unzip file jq)
fuzz_packages=(clang-19 libclang-rt-19-dev llvm-19)
check_packages=(git clang-19 clang-format-19 clang-tidy-22 libclang-rt-19-dev python3 flake8 mypy shellcheck chromium)

install_packages() {
    if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
        [[ -f $root/build/release/build.ninja ]] && return
        echo "This is not Debian or Ubuntu, so nothing is installed for you. Coalescope needs:"
        echo "  a C++20 compiler, CMake 3.22, Ninja, Qt 6.4 or later (Widgets, PrintSupport, Test), QCustomPlot 2.1"
        echo "  for Qt 6, nlohmann_json, fmt, utfcpp, liblzma, zlib, libzstd and giflib."
        echo "  It looks best with Inter and JetBrains Mono."
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) == ii* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing: ${missing[*]}"
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo here. As root, run: apt-get install ${missing[*]}"
            return 1
        fi
        as_root=(sudo)
    fi
    # One unreachable source makes the update fail, though the others may have all that we need.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}
