package dev.tutti.coll.tuned.rules;

import static dev.tutti.coll.tuned.rules.BrokenRulesException.quote;

import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueType;
import dev.tutti.mca.text.Spelling;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/** An object of a JSON rules file, whose keys are checked and may be in either letter case. */
final class JsonObject {
    private final String file;
    private final ConfigValue self;
    private final Map<String, ConfigValue> fields = new TreeMap<>();

    JsonObject(String file, ConfigValue value, String what, Collection<String> keys) {
        this.file = file;
        this.self = value;
        if (!(value instanceof ConfigObject object)) {
            throw broken(value, what + " must be an object, in { }");
        }
        for (String written : new TreeSet<>(object.keySet())) {
            String key = written.strip().toLowerCase(Locale.ROOT);
            ConfigValue field = object.getOrDefault(written, object);
            if (!keys.contains(key)) {
                throw broken(
                        field,
                        "unknown key " + quote(written) + " in " + what + ". " + Spelling.didYouMean(key, keys)
                                + "The keys are " + String.join(", ", keys));
            }
            ConfigValue twin = fields.put(key, field);
            if (twin != null) {
                throw broken(line(twin) > line(field) ? twin : field, quote(key) + " comes twice in " + what);
            }
        }
    }

    boolean has(String key) {
        return fields.containsKey(key);
    }

    /** Returns a string, or a number as text. */
    String text(String key) {
        ConfigValue value = required(key);
        if (value.valueType() != ConfigValueType.STRING && value.valueType() != ConfigValueType.NUMBER) {
            throw broken(key, quote(key) + " must be a string or a number");
        }
        return String.valueOf(value.unwrapped()).strip();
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
        if (!(required(key) instanceof ConfigList list)) {
            throw broken(key, quote(key) + " must be a list, in [ ]");
        }
        List<JsonObject> objects = new ArrayList<>();
        for (ConfigValue element : list) {
            objects.add(new JsonObject(file, element, what, keys));
        }
        return objects;
    }

    int line(String key) {
        return line(required(key));
    }

    BrokenRulesException broken(String key, String cause) {
        return broken(required(key), cause);
    }

    private ConfigValue required(String key) {
        ConfigValue value = fields.get(key);
        if (value == null) {
            throw broken(self, quote(key) + " is missing");
        }
        return value;
    }

    private BrokenRulesException broken(ConfigValue value, String cause) {
        return new BrokenRulesException(file, line(value), cause);
    }

    /**
     * Returns the line of the first string or number in a value. The parser's own line for an object or list is too low
     * by one for each line break that it has met between a key and its value.
     */
    private static int line(ConfigValue value) {
        Collection<ConfigValue> parts = switch (value) {
            case ConfigObject object -> object.values();
            case ConfigList list -> list;
            default -> List.of();
        };
        return parts.stream()
                .mapToInt(JsonObject::line)
                .min()
                .orElse(Math.max(1, value.origin().lineNumber()));
    }
}
