package dev.tutti.coll.tuned.rules;

import static dev.tutti.coll.tuned.rules.BrokenRulesException.quote;

import dev.tutti.mca.text.Spelling;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** An object of a JSON rules file, whose keys are checked and may be in either letter case. */
final class JsonObject {
    private final String file;
    private final JsonValue self;
    private final Map<String, JsonValue> fields = new TreeMap<>();

    JsonObject(String file, JsonValue value, String what, Collection<String> keys) {
        this.file = file;
        this.self = value;
        if (!(value instanceof JsonValue.Members members)) {
            throw broken(value, what + " must be an object, in { }");
        }
        for (Map.Entry<String, JsonValue> member : members.list()) {
            String written = member.getKey();
            String key = written.strip().toLowerCase(Locale.ROOT);
            JsonValue field = member.getValue();
            if (!keys.contains(key)) {
                throw broken(
                        field,
                        "unknown key " + quote(written) + " in " + what + ". " + Spelling.didYouMean(key, keys)
                                + "The keys are " + String.join(", ", keys));
            }
            if (fields.put(key, field) != null) {
                throw broken(field, quote(key) + " comes twice in " + what);
            }
        }
    }

    boolean has(String key) {
        return fields.containsKey(key);
    }

    /** Returns a string, or a number as text. */
    String text(String key) {
        if (!(required(key) instanceof JsonValue.Text value)) {
            throw broken(key, quote(key) + " must be a string or a number");
        }
        return value.text().strip();
    }

    long number(String key, long most) {
        String text = text(key);
        try {
            long value = Long.parseLong(text);
            if (value >= 0 && value <= most) {
                return value;
            }
        } catch (NumberFormatException e) {
            throw broken(key, quote(key) + " must be a whole number, not " + quote(text));
        }
        throw broken(key, quote(key) + " must be from 0 to " + most + ", not " + text);
    }

    JsonObject object(String key, Collection<String> keys) {
        return new JsonObject(file, required(key), quote(key), keys);
    }

    List<JsonObject> list(String key, String what, Collection<String> keys) {
        if (!(required(key) instanceof JsonValue.Elements elements)) {
            throw broken(key, quote(key) + " must be a list, in [ ]");
        }
        List<JsonObject> objects = new ArrayList<>();
        for (JsonValue element : elements.list()) {
            objects.add(new JsonObject(file, element, what, keys));
        }
        return objects;
    }

    int line(String key) {
        return required(key).line();
    }

    BrokenRulesException broken(String key, String cause) {
        return broken(required(key), cause);
    }

    private JsonValue required(String key) {
        JsonValue value = fields.get(key);
        if (value == null) {
            throw broken(self, quote(key) + " is missing");
        }
        return value;
    }

    private BrokenRulesException broken(JsonValue value, String cause) {
        return new BrokenRulesException(file, value.line(), cause);
    }
}
