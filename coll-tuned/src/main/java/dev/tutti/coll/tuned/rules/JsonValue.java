package dev.tutti.coll.tuned.rules;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A value in a JSON rules file, with the line on which it starts. */
sealed interface JsonValue {
    /** A rules file nests six deep, and {@link #read} recurses. */
    int DEEPEST = 32;

    int line();

    /** A string, or a number as text. */
    record Text(String text, int line) implements JsonValue {}

    /** True, false or null, which no key of a rules file takes. */
    record Literal(int line) implements JsonValue {}

    record Elements(List<JsonValue> list, int line) implements JsonValue {}

    /** An object. Its keys are as they were written, repeated ones too. */
    record Members(List<Map.Entry<String, JsonValue>> list, int line) implements JsonValue {}

    /** Parses JSON that may have comments and trailing commas. */
    static JsonValue parse(String file, String text) {
        JsonFactory factory = JsonFactory.builder()
                .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
                .enable(JsonReadFeature.ALLOW_YAML_COMMENTS)
                .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
                .enable(JsonReadFeature.ALLOW_LEADING_ZEROS_FOR_NUMBERS)
                .build();
        // Text that was copied from a web page has no-break spaces.
        try (JsonParser parser = factory.createParser(text.replaceAll("[\\p{Z}\\f\\x0B]", " "))) {
            try {
                parser.nextToken();
                JsonValue root = read(file, parser, 1);
                if (parser.nextToken() != null) {
                    throw new BrokenRulesException(file, line(parser), "not valid JSON: more follows the last brace");
                }
                return root;
            } catch (JsonProcessingException e) {
                // Jackson's messages also advise the programmer, which is of no use to the file's author.
                String cause = e.getOriginalMessage()
                        .replaceAll("\\[Source: [^;]*; line: (\\d+)[^]]*]", "line $1")
                        .replaceAll(": enable `.*", "");
                throw new BrokenRulesException(file, parser.currentLocation().getLineNr(), "not valid JSON: " + cause);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static JsonValue read(String file, JsonParser parser, int depth) throws IOException {
        int line = line(parser);
        if (depth > DEEPEST) {
            throw new BrokenRulesException(file, line, "nested more than " + DEEPEST + " deep");
        }
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                List<Map.Entry<String, JsonValue>> members = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_OBJECT) {
                    String key = parser.currentName();
                    parser.nextToken();
                    members.add(Map.entry(key, read(file, parser, depth + 1)));
                }
                yield new Members(members, line);
            }
            case START_ARRAY -> {
                List<JsonValue> elements = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    elements.add(read(file, parser, depth + 1));
                }
                yield new Elements(elements, line);
            }
            case VALUE_NUMBER_FLOAT -> {
                // Scripts write whole numbers as 4096.0 or 1e6.
                double value = parser.getDoubleValue();
                yield new Text((double) (long) value == value ? Long.toString((long) value) : parser.getText(), line);
            }
            case VALUE_NUMBER_INT, VALUE_STRING -> new Text(parser.getText(), line);
            default -> new Literal(line);
        };
    }

    private static int line(JsonParser parser) {
        return parser.currentTokenLocation().getLineNr();
    }
}
