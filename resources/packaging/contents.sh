# What the scripts that make the downloads share: the version, the fonts and the licences.
# shellcheck shell=bash disable=SC2034,SC2154

version=$(sed -n 's/^project(Coalescope VERSION \([0-9.]*\).*/\1/p' "$root/CMakeLists.txt")
windows_libraries=${XDG_CACHE_HOME:-$HOME/.cache}/coalescope/windows
font_packages=(fonts-inter fonts-jetbrains-mono)

# Usage: copy_fonts FOLDER
copy_fonts() {
    mkdir -p "$1"
    cp /usr/share/fonts/opentype/inter/Inter-{Regular,Italic,Medium,SemiBold,Bold}.otf \
        /usr/share/fonts/truetype/jetbrains-mono/JetBrainsMono-{Regular,Medium,SemiBold,Bold}.ttf "$1"
}

# Usage: start_licences FOLDER
start_licences() {
    mkdir -p "$1"
    cp -rL /usr/share/common-licenses "$1"
    cp "$root/LICENSE" "$1/coalescope.txt"
    cat >"$1/README.txt" <<END
Coalescope $version is free software under the GNU General Public License, version 3, and comes with no warranty.
The licence is in coalescope.txt. The program's source is published beside this download.

This download also contains the libraries and fonts below. Each has its copyright and licence in the file of its name.
Where that file points to /usr/share/common-licenses, look in the folder common-licenses here. They come from the
source packages of $(sed -n 's/^PRETTY_NAME="\(.*\)"/\1/p' /etc/os-release), where "apt-get source NAME=VERSION" fetches them.

END
}

# Usage: add_licence FOLDER SOURCE-PACKAGE VERSION COPYRIGHT-FILE
add_licence() {
    [[ -e $1/$2.txt ]] || echo "    $2=$3" >>"$1/README.txt"
    cp "$4" "$1/$2.txt"
}

# Usage: add_licences_of_installed FOLDER PACKAGE...
add_licences_of_installed() {
    local package source source_version
    # shellcheck disable=SC2016
    dpkg-query -W -f '${Package} ${source:Package} ${source:Version}\n' "${@:2}" |
        while read -r package source source_version; do
            add_licence "$1" "$source" "$source_version" "/usr/share/doc/$package/copyright"
        done
}
