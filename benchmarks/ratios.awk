# Turns rows of "tutti|peer,transport,collective,ranks,bytes,microseconds" into a table of medians and ratios.

function median(key,    n) {
    n = runs[key]
    return (times[key, int((n + 1) / 2)] + times[key, int(n / 2) + 1]) / 2
}

{
    cell = $3 " | " $2 " | " $5
    if (!(("tutti", cell) in runs)) cells[++count] = cell
    key = $1 SUBSEP cell
    for (i = ++runs[key]; i > 1 && times[key, i - 1] > $6 + 0; i--) times[key, i] = times[key, i - 1]
    times[key, i] = $6 + 0
}

END {
    print "| collective | transport | bytes | Tutti | Open MPI | ratio |"
    print "|---|---|--:|--:|--:|--:|"
    for (i = 1; i <= count; i++) {
        ours = median("tutti" SUBSEP cells[i])
        theirs = median("peer" SUBSEP cells[i])
        printf "| %s | %.2f | %.2f | %.2f |\n", cells[i], ours, theirs, ours / theirs
        logs += log(ours / theirs)
    }
    printf "\nGeometric mean of the ratios: %.2f\n", exp(logs / count)
}
