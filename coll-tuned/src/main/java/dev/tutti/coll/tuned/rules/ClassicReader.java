package dev.tutti.coll.tuned.rules;

import static dev.tutti.coll.tuned.rules.BrokenRulesException.quote;

import dev.tutti.Collective.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.StringTokenizer;

/**
 * Reads Open MPI's classic format: numbers between any white space, with {@code #} comments.
 *
 * <pre>
 * rule-file-version-2    optional; 1 if absent
 * 1                      collectives; for each:
 *   3 1                    its id, and its group sizes; for each:
 *     4 2                    the size from which they apply, and its rules; for each:
 *       0    1 0 0             bytes, algorithm, fan-out, segment size
 *       1024 4 0 0 8           and in version 2, optionally and on the same line, max_requests
 * </pre>
 *
 * Beyond Open MPI, an algorithm may be given by name, as that of a plugin must.
 */
final class ClassicReader {
    private static final String VERSION = "rule-file-version-";

    /** Open MPI's ids are the places in this list. */
    private static final List<Kind> COLLECTIVES = List.of(
            Kind.ALLGATHER,
            Kind.ALLGATHERV,
            Kind.ALLREDUCE,
            Kind.ALLTOALL,
            Kind.ALLTOALLV,
            Kind.ALLTOALLW,
            Kind.BARRIER,
            Kind.BCAST,
            Kind.EXSCAN,
            Kind.GATHER,
            Kind.GATHERV,
            Kind.REDUCE,
            Kind.REDUCE_SCATTER,
            Kind.REDUCE_SCATTER_BLOCK,
            Kind.SCAN,
            Kind.SCATTER,
            Kind.SCATTERV);

    private record Word(String text, int line) {}

    /** A rule whose upper bounds are known only once the next has been read. */
    private record Row(long fromBytes, String algorithm, RuleOptions tuning, int line) {}

    private final String file;
    private final AlgorithmNames names;
    private final List<Word> words = new ArrayList<>();
    private final List<Rule> rules = new ArrayList<>();
    private int position;
    private boolean version2;

    /** The first version 1 rule with more on its line: the likely cause, if the numbers then fall out of step. */
    private int overlongLine;

    ClassicReader(String file, String text, AlgorithmNames names) {
        this.file = file;
        this.names = names;
        String[] lines = text.split("\n", -1);
        for (int i = 0; i < lines.length; i++) {
            int comment = lines[i].indexOf('#');
            String line = comment < 0 ? lines[i] : lines[i].substring(0, comment);
            for (StringTokenizer split = new StringTokenizer(line, " \t\f\u000B\u00A0"); split.hasMoreTokens(); ) {
                words.add(new Word(split.nextToken(), i + 1));
            }
        }
    }

    Rules read() {
        readVersion();
        int collectives = integer("the number of collectives");
        Set<Kind> seen = new HashSet<>();
        for (int i = 0; i < collectives; i++) {
            int id = integer("a collective's id");
            if (id >= COLLECTIVES.size()) {
                throw broken("no collective has the id " + id + ". They go from 0 (allgather) to 16 (scatterv)");
            }
            Kind kind = COLLECTIVES.get(id);
            if (!seen.add(kind)) {
                throw broken(kind + " (id " + id + ") comes a second time. Put all its rules in one place");
            }
            readGroups(kind);
        }
        if (position < words.size()) {
            throw broken(quote(next("more").text()) + " follows the last rule. Check the numbers of collectives ("
                    + collectives + "), of group sizes and of rules");
        }
        return new Rules(file, rules);
    }

    private void readVersion() {
        if (!words.isEmpty() && words.getFirst().text().toLowerCase(Locale.ROOT).startsWith(VERSION)) {
            String version = next("the version").text().substring(VERSION.length());
            version2 = version.equals("2");
            if (!version2 && !version.equals("1")) {
                throw broken("the classic format has versions 1 and 2, not " + quote(version));
            }
        }
    }

    private void readGroups(Kind kind) {
        int groups = integer("the number of group sizes", kind);
        int before = -1;
        List<Row> rows = List.of();
        for (int i = 0; i < groups; i++) {
            int size = integer("a group size", kind);
            if (size <= before) {
                throw broken("group size " + size + " follows " + before + ". They must rise");
            }
            add(kind, new Interval(before, size - 1L), rows);
            rows = readRows(kind);
            before = size;
        }
        add(kind, new Interval(before, Interval.OPEN), rows);
    }

    private List<Row> readRows(Kind kind) {
        int count = integer("the number of rules", kind);
        List<Row> rows = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            long bytes = number("a rule's message size", Long.MAX_VALUE);
            if (i == 0 && bytes != 0) {
                throw broken("a group size's first rule must start at 0 bytes, not " + bytes
                        + ". Algorithm 0 leaves smaller messages to the built-in rules");
            }
            if (i > 0 && bytes <= rows.getLast().fromBytes()) {
                throw broken(
                        "message size " + bytes + " follows " + rows.getLast().fromBytes() + ". They must rise");
            }
            Word algorithm = next("a rule's algorithm");
            rows.add(new Row(bytes, resolve(kind, algorithm), readTuning(), algorithm.line()));
        }
        return rows;
    }

    private String resolve(Kind kind, Word algorithm) {
        try {
            return names.resolve(kind, algorithm.text());
        } catch (IllegalArgumentException e) {
            throw broken(kind + " algorithm " + quote(algorithm.text()) + ": " + e.getMessage());
        }
    }

    private RuleOptions readTuning() {
        OptionalInt fanout = RuleOptions.fanoutOf(integer("a rule's fan-out"));
        OptionalLong segment = OptionalLong.of(number("a rule's segment size", Long.MAX_VALUE));
        boolean more = position < words.size() && words.get(position).line() == line();
        if (more && !version2 && overlongLine == 0) {
            overlongLine = line();
        }
        OptionalInt requests =
                more && version2 ? OptionalInt.of(integer("a rule's max_requests")) : OptionalInt.empty();
        return new RuleOptions(fanout, segment, requests);
    }

    private void add(Kind kind, Interval ranks, List<Row> rows) {
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
            Interval bytes = new Interval(
                    row.fromBytes(), i + 1 < rows.size() ? rows.get(i + 1).fromBytes() - 1 : Interval.OPEN);
            rules.add(new Rule(kind, ranks, RankDistribution.ANY, bytes, row.algorithm(), row.tuning(), row.line()));
        }
    }

    private int integer(String what, Kind kind) {
        return integer(what.concat(" for ").concat(kind.toString())); // + would link a method handle at start-up
    }

    private int integer(String what) {
        return (int) number(what, Integer.MAX_VALUE);
    }

    private long number(String what, long most) {
        String text = next(what).text();
        long value;
        try {
            value = Long.decode(text);
        } catch (NumberFormatException e) {
            throw broken("expected " + what + ", a whole number below 2^63, but found " + quote(text));
        }
        if (value < 0 || value > most) {
            throw broken(what + " must be from 0 to " + most + ", not " + value);
        }
        return value;
    }

    private Word next(String what) {
        if (position == words.size()) {
            throw broken("the file ends where " + what + " should be");
        }
        return words.get(position++);
    }

    /** Returns the line of the word that was read last. */
    private int line() {
        return position == 0 ? 1 : words.get(position - 1).line();
    }

    private BrokenRulesException broken(String cause) {
        String hint = overlongLine == 0
                ? ""
                : ". If line " + overlongLine + " gives max_requests, begin the file with " + VERSION + "2";
        return new BrokenRulesException(file, line(), cause + hint);
    }
}
