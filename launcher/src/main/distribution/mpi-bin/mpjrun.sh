#!/bin/bash
# Stands in for MPJ Express's mpjrun.sh: tutti run --api mpj, with MPJ's options.
set -eu

script=$(readlink -f "$0")

refuse() {
    echo "mpjrun.sh: $1" >&2
    exit 2
}

ranks=1
classes=
options=()
while [[ $# -gt 0 && $1 == -* ]]; do
    case $1 in
    -np | -machinesfile | -dev | -wdir | -cp | -classpath | -dport | -mpjport | -psl | -sport)
        [[ $# -gt 1 ]] || refuse "nothing follows $1."
        case $1 in
        -np) ranks=$2 ;;
        -machinesfile) options+=(--hostfile "$(readlink -m -- "$2")" --map-by node --oversubscribe) ;;
        -wdir) cd -- "$2" || refuse "-wdir $2: no such folder." ;;
        -cp | -classpath) classes=$2: ;;
        esac
        shift
        ;;
    -jar | -src) ;;
    *) options+=("-J$1") ;;
    esac
    shift
done
[[ $# -gt 0 ]] || refuse "no program is named. Write as in: mpjrun.sh -np 4 Main"

exec "${script%/mpi-bin/*}/bin/tutti" run --api mpj -n "$ranks" -cp "$classes${CLASSPATH:+$CLASSPATH:}." "${options[@]}" "$@"
