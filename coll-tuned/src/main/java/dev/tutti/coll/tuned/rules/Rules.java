package dev.tutti.coll.tuned.rules;

import dev.tutti.Collective.Kind;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rules of one file. The first that matches a call decides it.
 *
 * @param file where they were read from, for messages
 * @param warnings where Open MPI would read the file differently
 */
public record Rules(String file, List<Rule> list, List<String> warnings) {
    public static final Rules NONE = new Rules("", List.of());

    public Rules {
        list = List.copyOf(list);
        warnings = List.copyOf(warnings);
    }

    public Rules(String file, List<Rule> list) {
        this(file, list, List.of());
    }

    /** Returns the first rule for a call, whose message size is in the terms of its collective. */
    public @Nullable Rule match(Kind kind, int groupSize, RankDistribution placement, long bytes) {
        for (Rule rule : list) {
            if (rule.kind() == kind
                    && rule.covers(groupSize, placement)
                    && rule.bytes().contains(bytes)) {
                return rule;
            }
        }
        return null;
    }

    /** Returns what ranks compare: the same for the same rules, whatever their file's path, format and layout. */
    public String digest() {
        if (list.isEmpty()) {
            return "no rules";
        }
        try {
            byte[] text = canonicalText().getBytes(StandardCharsets.UTF_8);
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(text);
            return list.size() + " rules with digest " + HexFormat.of().formatHex(hash, 0, 8);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256.", e);
        }
    }

    /** Lists the rules by collective. It is not JSON, so that a job with a classic file loads no JSON library. */
    private String canonicalText() {
        StringBuilder text = new StringBuilder();
        for (Kind kind : Kind.values()) {
            for (Rule rule : list) {
                if (rule.kind() == kind) {
                    RuleOptions options = rule.tuning();
                    text.append(List.of(kind, rule.ranks(), rule.placement(), rule.bytes(), rule.algorithm()))
                            .append(List.of(options.fanout(), options.segmentBytes(), options.maxRequests()));
                }
            }
        }
        return text.toString();
    }
}
