#!/bin/bash
# Stands in for MPJ Express's mpjrun.sh: tutti run --api mpj, with MPJ's options.
set -eu

script=$(readlink -f "$0")

refuse() {
    echo "mpjrun.sh: $1" >&2
    exit 2
}

classes=
options=()
program=()
# As in MPJ Express, its own options may also follow the program.
while [[ $# -gt 0 ]]; do
    case $1 in
    -np | -machinesfile | -dev | -wdir | -cp | -classpath | -dport | -mpjport | -mxboardnum | -psl | -sport)
        if [[ $# -eq 1 ]]; then
            [[ ${#program[@]} -gt 0 ]] || refuse "nothing follows $1."
            program+=("$1")
            break
        fi
        case $1 in
        -np) options+=(-n "$2") ;;
        -machinesfile) options+=(--hostfile "$(readlink -m -- "$2")" --map-by node --oversubscribe) ;;
        -wdir) cd -- "$2" || refuse "-wdir $2: no such folder." ;;
        -cp | -classpath) classes=$2: ;;
        esac
        shift
        ;;
    *)
        case ${#program[@]}:$1 in
        0:-jar | 0:-src) ;;
        0:-debug | 0:-profile | 0:-yarn) refuse "Tutti has nothing like $1. Options for the ranks' JVMs are passed on." ;;
        0:-*) options+=("-J$1") ;;
        *) program+=("$1") ;;
        esac
        ;;
    esac
    shift
done
[[ ${#program[@]} -gt 0 ]] || refuse "no program is named. Write as in: mpjrun.sh -np 4 Main"

exec "${script%/mpi-bin/*}/bin/tutti" run --api mpj -cp "$classes${CLASSPATH:+$CLASSPATH:}." "${options[@]}" -- "${program[@]}"
