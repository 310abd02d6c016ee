package dev.tutti.coll.tuned.rules;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import dev.tutti.Collective.Kind;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Writes rules in the JSON format of Open MPI 6, one rule to a line. */
public final class JsonWriter {
    private JsonWriter() {}

    public static String write(Rules rules) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
            json.setPrettyPrinter(new DefaultPrettyPrinter()
                    .withArrayIndenter(new DefaultIndenter())
                    .withObjectIndenter(new OneLineForEachRule()));
            json.writeStartObject();
            json.writeNumberField("rule_file_version", 3);
            json.writeStringField("module", "tuned");
            json.writeObjectFieldStart("collectives");
            for (Kind kind : Kind.values()) {
                List<List<Rule>> groups = groups(rules, kind);
                if (!groups.isEmpty()) {
                    json.writeArrayFieldStart(kind.toString());
                    for (List<Rule> group : groups) {
                        writeGroup(json, group);
                    }
                    json.writeEndArray();
                }
            }
            json.writeEndObject();
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text + "\n";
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

    private static void writeGroup(JsonGenerator json, List<Rule> rules) throws IOException {
        json.writeStartObject();
        writeInterval(json, "comm_size", rules.getFirst().ranks());
        json.writeStringField(
                "comm_rank_distribution", rules.getFirst().placement().toString());
        json.writeArrayFieldStart("rules");
        for (Rule rule : rules) {
            writeRule(json, rule);
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private static void writeRule(JsonGenerator json, Rule rule) throws IOException {
        RuleOptions options = rule.tuning();
        json.writeStartObject();
        writeInterval(json, "msg_size", rule.bytes());
        json.writeStringField("alg", rule.algorithm());
        if (options.fanout().isPresent()) {
            json.writeNumberField("faninout", options.fanout().getAsInt());
        }
        if (options.segmentBytes().isPresent()) {
            json.writeNumberField("seg_size", options.segmentBytes().getAsLong());
        }
        if (options.maxRequests().isPresent()) {
            json.writeNumberField("reqs", options.maxRequests().getAsInt());
        }
        json.writeEndObject();
    }

    private static void writeInterval(JsonGenerator json, String key, Interval interval) throws IOException {
        json.writeNumberField(key + "_min", interval.min());
        if (interval.max() != Interval.OPEN) {
            json.writeNumberField(key + "_max", interval.max());
        }
    }

    private static final class OneLineForEachRule extends DefaultIndenter {
        /** A rule lies within the file, the collectives, a collective's list, a group and its list. */
        private static final int LEVEL_OF_RULES = 5;

        @Override
        public void writeIndentation(JsonGenerator json, int level) throws IOException {
            if (level < LEVEL_OF_RULES) {
                super.writeIndentation(json, level);
            } else {
                json.writeRaw(' ');
            }
        }
    }
}
