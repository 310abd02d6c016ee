# shellcheck shell=sh
# The search for a JDK 25 or later, which the command and the build share.

# Reads the release file, because starting each candidate would cost more than the launcher takes.
is_jdk() {
    [ -x "$1/bin/javac" ] && [ -r "$1/release" ] || return 1
    while IFS='="' read -r jdk_key _ jdk_version _; do
        if [ "$jdk_key" = JAVA_VERSION ]; then
            [ "${jdk_version%%[!0-9]*}" -ge 25 ] 2>/dev/null
            return
        fi
    done <"$1/release"
    return 1
}

use_jdk() {
    is_jdk "$1" && export JAVA_HOME="$1"
}

# Exports JAVA_HOME, or returns 1.
find_jdk() {
    use_jdk "${JAVA_HOME:-}" && return

    jdk_rest=$PATH:
    while [ -n "$jdk_rest" ]; do
        jdk_folder=${jdk_rest%%:*} jdk_rest=${jdk_rest#*:}
        if [ -x "$jdk_folder/java" ]; then
            jdk_java=$(readlink -f "$jdk_folder/java")
            use_jdk "${jdk_java%/bin/java}" && return
        fi
    done

    jdk_usual=/usr/lib/jvm:/usr/lib64/jvm:/usr/java:/opt/java:/opt
    jdk_usual=$jdk_usual:/Library/Java/JavaVirtualMachines:${HOME:-}/Library/Java/JavaVirtualMachines
    jdk_usual=$jdk_usual:/opt/homebrew/opt:/usr/local/opt
    jdk_usual=$jdk_usual:${SDKMAN_DIR:-${HOME:-}/.sdkman}/candidates/java:${HOME:-}/.jdks
    jdk_usual=$jdk_usual:${HOME:-}/.asdf/installs/java:${HOME:-}/.local/share/mise/installs/java
    jdk_rest=${TUTTI_JDK_FOLDERS:-$jdk_usual}:
    while [ -n "$jdk_rest" ]; do
        jdk_folder=${jdk_rest%%:*} jdk_rest=${jdk_rest#*:}
        for jdk_home in "$jdk_folder"/*; do
            use_jdk "$jdk_home" && return
            use_jdk "$jdk_home/Contents/Home" && return
            use_jdk "$jdk_home/libexec/openjdk.jdk/Contents/Home" && return
        done
    done
    return 1
}

require_jdk() {
    find_jdk && return
    cat >&2 <<'MESSAGE'
tutti: found no JDK 25 or later in JAVA_HOME, on the PATH or in the usual folders. Install one:
    Debian 13, Ubuntu   sudo apt install openjdk-25-jdk-headless
    Fedora              sudo dnf install java-25-openjdk-devel
    macOS               brew install openjdk@25
    conda               conda install -c conda-forge openjdk=25
It need not be your default java. If you have one elsewhere, set JAVA_HOME to its folder.
MESSAGE
    exit 2
}
