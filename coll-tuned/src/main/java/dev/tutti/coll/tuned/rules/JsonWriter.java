package dev.tutti.coll.tuned.rules;

import com.typesafe.config.ConfigUtil;
import dev.tutti.Collective.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Writes rules in the JSON format of Open MPI 6, one rule to a line. */
public final class JsonWriter {
    private JsonWriter() {}

    public static String write(Rules rules) {
        StringJoiner collectives = new StringJoiner(",\n");
        for (Kind kind : Kind.values()) {
            StringJoiner groups = new StringJoiner(",\n");
            for (List<Rule> group : groups(rules, kind)) {
                groups.add(group(group));
            }
            if (groups.length() > 0) {
                collectives.add("    \"" + kind + "\": [\n" + groups + "\n    ]");
            }
        }
        return "{\n  \"rule_file_version\": 3,\n  \"module\": \"tuned\",\n  \"collectives\": {\n" + collectives
                + "\n  }\n}\n";
    }

    /** Joins only neighbours, since the order decides among rules that overlap. */
    private static List<List<Rule>> groups(Rules rules, Kind kind) {
        List<List<Rule>> groups = new ArrayList<>();
        for (Rule rule : rules.list()) {
            if (rule.kind() == kind) {
                if (groups.isEmpty() || !sameGroup(groups.getLast().getFirst(), rule)) {
                    groups.add(new ArrayList<>());
                }
                groups.getLast().add(rule);
            }
        }
        return groups;
    }

    private static boolean sameGroup(Rule a, Rule b) {
        return a.ranks().equals(b.ranks()) && a.placement() == b.placement();
    }

    private static String group(List<Rule> rules) {
        StringJoiner lines = new StringJoiner(",\n");
        rules.forEach(rule -> lines.add(rule(rule)));
        Rule first = rules.getFirst();
        return "      {" + range("comm_size", first.ranks()) + ", \"comm_rank_distribution\": \"" + first.placement()
                + "\", \"rules\": [\n" + lines + "\n      ]}";
    }

    private static String rule(Rule rule) {
        StringJoiner fields = new StringJoiner(", ", "        {", "}");
        fields.add(range("msg_size", rule.bytes())).add("\"alg\": " + ConfigUtil.quoteString(rule.algorithm()));
        rule.tuning().fanout().ifPresent(value -> fields.add("\"faninout\": " + value));
        rule.tuning().segmentBytes().ifPresent(value -> fields.add("\"seg_size\": " + value));
        rule.tuning().maxRequests().ifPresent(value -> fields.add("\"reqs\": " + value));
        return fields.toString();
    }

    private static String range(String key, Interval range) {
        String min = "\"" + key + "_min\": " + range.min();
        return range.max() == Interval.OPEN ? min : min + ", \"" + key + "_max\": " + range.max();
    }
}
