# shellcheck shell=bash
# Completion for bash; in zsh, run "autoload -U bashcompinit && bashcompinit" first. Load it with "source".

_tutti() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} candidates candidate
    local settings="--mca --mca-file --config --plugins --class-path --help"
    local launch="-n -J --tag-output --bind-to --host --hostfile --map-by --oversubscribe -x --wdir --ssh
        --rank-by --report-bindings --do-not-launch --quiet"
    case $COMP_CWORD:${COMP_WORDS[1]}:$previous:$word in
    1:*) candidates="run status info explain bench tune simulate cache classpath help --version" ;;
    *:--mca:* | *:--param:*) candidates=$("$1" info --names 2>/dev/null) ;;
    *:--api:*) candidates="mpi mpj" ;;
    *:--map-by:*) candidates="slot node socket numa l3cache core hwthread" ;;
    *:--rank-by:*) candidates="slot node fill span socket" ;;
    *:--hostfile:* | *:--wdir:*) candidates= ;;
    *:--bind-to:*) candidates="none socket numa l3cache core hwthread" ;;
    *:tune:*:-*) candidates="--out --check --sizes --time $launch $settings" ;;
    *:--buffer:*) candidates="heap native" ;;
    *:--mca-file:* | *:--config:* | *:--plugins:* | *:--class-path:* | *:-cp:*) candidates= ;;
    *:run:*:-*) candidates="--api --timeout --keep-going --grace --output-dir --debug-rank $launch $settings" ;;
    *:status:*:-*) candidates="--json --help" ;;
    *:info:*:-*) candidates="--param --json --names $settings" ;;
    *:explain:*:-*) candidates="-n --svg --in-place --non-commutative $settings" ;;
    *:bench:*:-*) candidates="--sizes --buffer --csv --html --warmup --time --details --persistent --mixed $launch $settings" ;;
    *:bench:*)
        candidates="pingpong barrier bcast reduce allreduce gather scatter allgather alltoall alltoall_strided
            put get fetch_and_op"
        ;;
    *:simulate:*:-*)
        candidates="-n --sizes --segment --latency --bandwidth --overhead --ranks-per-host --local-latency
            --local-bandwidth --reduce-rate --copy-rate --eager-limit --in-place --non-commutative
            --out --html --csv $settings"
        ;;
    *:explain:* | *:simulate:*)
        candidates="barrier bcast gather gatherv scatter scatterv allgather allgatherv alltoall alltoallv alltoallw
            reduce allreduce reduce_scatter reduce_scatter_block scan exscan"
        ;;
    esac
    COMPREPLY=()
    while read -r candidate; do
        COMPREPLY+=("$candidate")
    done < <(compgen -W "$candidates" -- "$word")
}

complete -o default -F _tutti tutti
