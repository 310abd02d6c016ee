# shellcheck shell=sh
# Takes out of the environment what a launcher has put there for the rank that started this command.
# RankEnvironment.java writes the record.

set -f
for job_name in ${_TUTTI_NAMES:-}; do
    case $job_name in [0-9]* | *[!A-Za-z0-9_]*) continue ;; esac
    eval "job_now=\${$job_name-} job_set=\${_TUTTI_SET_$job_name-} job_was=\${_TUTTI_WAS_$job_name-}"
    # Any other value is what the rank wants this command to have.
    # shellcheck disable=SC2154 # The eval sets them.
    if [ "$job_now" = "$job_set" ]; then
        unset "$job_name"
        [ -z "$job_was" ] || export "$job_name=$job_was"
    fi
    unset "_TUTTI_SET_$job_name" "_TUTTI_WAS_$job_name"
done
set +f

# Likewise with the rank's share of the processors, where there is a taskset.
if [ -n "${_TUTTI_BINDING:-}" ]; then
    case $(LC_ALL=C taskset -p $$ 2>/dev/null) in
    *" ${_TUTTI_BINDING#* }") taskset -p "${_TUTTI_BINDING% *}" $$ >/dev/null 2>&1 || true ;;
    esac
fi
unset _TUTTI_NAMES _TUTTI_BINDING
