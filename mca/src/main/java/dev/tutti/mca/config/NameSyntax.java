package dev.tutti.mca.config;

import dev.tutti.mca.McaException;

/** Restricts names to what can be written in every source, such as the name of an environment variable. */
final class NameSyntax {
    static final String RULE = "a name is a lower-case letter, then lower-case letters, digits and underscores.";

    private NameSyntax() {}

    static boolean isValid(String name) {
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            boolean letter = c >= 'a' && c <= 'z';
            if (!letter && (i == 0 || (c != '_' && (c < '0' || c > '9')))) {
                return false;
            }
        }
        return !name.isEmpty();
    }

    static String require(String name, String kind) {
        if (!isValid(name)) {
            throw new McaException("\"" + name + "\" cannot name a " + kind + ": " + RULE);
        }
        return name;
    }
}
