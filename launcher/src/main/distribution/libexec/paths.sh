# shellcheck shell=sh
# Lets a JVM work in folders of any name.

# Sets lib to a path of the given folder that a class path can hold.
name_lib() {
    lib=$1
    case $lib in
    *:*)
        if [ ! -d "/proc/$$/fd" ]; then
            echo "tutti: a class path cannot hold the colon in $lib. Move the installation." >&2
            exit 2
        fi
        exec 9<"$lib"
        lib=/proc/$$/fd/9
        ;;
    esac
}

# A JVM in the C locale, or in one that is not installed, can open no file whose name is not ASCII.
# This chooses UTF-8 if the locale is such a one, and one of the arguments needs it.
use_utf8_for() {
    case $* in
    *[!\ -~]*)
        case $(locale charmap 2>/dev/null) in
        ANSI_X3.4-1968 | *ASCII | '') export LC_ALL=C.UTF-8 ;;
        esac
        ;;
    esac
}
