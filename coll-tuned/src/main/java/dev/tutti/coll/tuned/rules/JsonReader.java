package dev.tutti.coll.tuned.rules;

import static dev.tutti.coll.tuned.rules.BrokenRulesException.quote;

import dev.tutti.Collective.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** Reads the JSON format of Open MPI 6, which {@link JsonWriter} writes. */
final class JsonReader {
    private static final List<String> FILE_KEYS = List.of("rule_file_version", "module", "collectives", "$schema");
    private static final List<String> GROUP_KEYS =
            List.of("comm_size_min", "comm_size_max", "comm_rank_distribution", "rules");
    private static final List<String> RULE_KEYS =
            List.of("msg_size_min", "msg_size_max", "alg", "faninout", "seg_size", "reqs");

    private final String file;
    private final AlgorithmNames names;

    JsonReader(String file, AlgorithmNames names) {
        this.file = file;
        this.names = names;
    }

    Rules read(String text) {
        JsonObject top = new JsonObject(file, JsonValue.parse(file, text), "the file", FILE_KEYS);
        expect(top, "rule_file_version", "3");
        expect(top, "module", "tuned");
        JsonObject collectives = top.object(
                "collectives", Arrays.stream(Kind.values()).map(Kind::toString).toList());
        List<Rule> rules = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            if (collectives.has(kind.toString())) {
                List<RuleGroup> groups = new ArrayList<>();
                for (JsonObject group : collectives.list(kind.toString(), "an entry of " + kind, GROUP_KEYS)) {
                    groups.add(readGroup(kind, group));
                    rules.addAll(groups.getLast().rules());
                }
                RuleGroup.fallThrough(file, groups).ifPresent(warnings::add);
            }
        }
        return new Rules(file, rules, warnings);
    }

    private RuleGroup readGroup(Kind kind, JsonObject group) {
        Interval ranks = range(group, "comm_size_min", "comm_size_max");
        RankDistribution placement = placement(group);
        List<Rule> rules = new ArrayList<>();
        for (JsonObject rule : group.list("rules", "a rule", RULE_KEYS)) {
            Interval bytes = range(rule, "msg_size_min", "msg_size_max");
            rules.add(new Rule(kind, ranks, placement, bytes, algorithm(kind, rule), tuning(rule), rule.line("alg")));
        }
        return new RuleGroup(ranks, placement, rules, group.line("rules"));
    }

    private String algorithm(Kind kind, JsonObject rule) {
        String written = rule.text("alg");
        try {
            return names.resolve(kind, written);
        } catch (IllegalArgumentException e) {
            throw rule.broken("alg", kind + " algorithm " + quote(written) + ": " + e.getMessage());
        }
    }

    private static RuleOptions tuning(JsonObject rule) {
        return new RuleOptions(
                RuleOptions.fanoutOf(integer(rule, "faninout").orElse(0)),
                rule.has("seg_size") ? OptionalLong.of(rule.number("seg_size", Long.MAX_VALUE)) : OptionalLong.empty(),
                integer(rule, "reqs"));
    }

    private static OptionalInt integer(JsonObject rule, String key) {
        return rule.has(key) ? OptionalInt.of((int) rule.number(key, Integer.MAX_VALUE)) : OptionalInt.empty();
    }

    private static Interval range(JsonObject object, String minKey, String maxKey) {
        long min = object.has(minKey) ? object.number(minKey, Interval.OPEN) : 0;
        boolean open = !object.has(maxKey) || object.text(maxKey).equalsIgnoreCase("inf");
        long max = open ? Interval.OPEN : object.number(maxKey, Interval.OPEN);
        if (max < min) {
            throw object.broken(maxKey, maxKey + " " + max + " is below " + minKey + " " + min);
        }
        return new Interval(min, max);
    }

    private static RankDistribution placement(JsonObject group) {
        String key = "comm_rank_distribution";
        String written = group.has(key) ? group.text(key) : RankDistribution.ANY.toString();
        for (RankDistribution placement : RankDistribution.values()) {
            if (placement.toString().equalsIgnoreCase(written.replace('_', '-'))) {
                return placement;
            }
        }
        throw group.broken(
                key, key + " must be one of " + List.of(RankDistribution.values()) + ", not " + quote(written));
    }

    private static void expect(JsonObject top, String key, String wanted) {
        if (top.has(key) && !top.text(key).equalsIgnoreCase(wanted)) {
            throw top.broken(key, quote(key) + " must be " + wanted + ", not " + quote(top.text(key)));
        }
    }
}
