package dev.tutti.coll.tuned.rules;

import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigOrigin;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import java.util.Arrays;

/**
 * Parses JSON with comments and trailing commas. HOCON has both, but it would also follow {@code include}, substitute
 * variables, and drop the first of two equal keys in silence. So they are blanked, and the rest is read as strict JSON.
 */
final class StrictJson {
    /** A rules file nests six deep, and the parser recurses. */
    private static final int DEEPEST = 32;

    private StrictJson() {}

    static ConfigObject parse(String file, String text) {
        ConfigParseOptions strict =
                ConfigParseOptions.defaults().setSyntax(ConfigSyntax.JSON).setOriginDescription(file);
        try {
            return ConfigFactory.parseString(blanked(file, text), strict).root();
        } catch (ConfigException.WrongType e) {
            throw new BrokenRulesException(file, 1, "the file must hold an object with \"collectives\", not a list");
        } catch (ConfigException e) {
            ConfigOrigin origin = e.origin();
            String message = String.valueOf(e.getMessage());
            String cause = origin == null ? message : message.replace(origin.description() + ": ", "");
            int advice = cause.indexOf(" (if you intended"); // the parser's advice is about HOCON
            throw new BrokenRulesException(
                    file,
                    origin == null ? 1 : Math.max(1, origin.lineNumber()),
                    "not valid JSON: " + cause.substring(0, Math.min(advice < 0 ? cause.length() : advice, 200)));
        }
    }

    private static String blanked(String file, String text) {
        char[] chars = text.toCharArray();
        int line = 1;
        int depth = 0;
        int comma = -1;
        boolean quoted = false;
        for (int i = 0; i < chars.length; i++) {
            char c = chars[i];
            if (c == '\n') {
                line++;
            } else if (quoted) {
                i += c == '\\' ? 1 : 0;
                quoted = c != '"';
            } else if (c == '#' || text.startsWith("//", i)) {
                int end = text.indexOf('\n', i);
                Arrays.fill(chars, i, end < 0 ? chars.length : end, ' ');
                i = (end < 0 ? chars.length : end) - 1;
            } else if (!Character.isWhitespace(c)) {
                if (c == '}' || c == ']') {
                    depth--;
                    if (comma >= 0) {
                        chars[comma] = ' ';
                    }
                } else if ((c == '{' || c == '[') && ++depth > DEEPEST) {
                    throw new BrokenRulesException(file, line, "nested more than " + DEEPEST + " deep");
                } else if (c == '$') { // the tokeniser recurses into substitutions before it refuses them
                    throw new BrokenRulesException(file, line, "not valid JSON: $ outside quotes");
                } else if (text.startsWith("\"\"\"", i)) { // the tokeniser ends such a string elsewhere than this scan
                    throw new BrokenRulesException(file, line, "not valid JSON: a string in triple quotes");
                }
                quoted = c == '"';
                comma = c == ',' ? i : -1;
            }
        }
        return new String(chars);
    }
}
