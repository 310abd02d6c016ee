package dev.tutti.mca.discovery;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The versions of code that has no descriptor. */
public final class Versions {
    /** A constant, because a shaded jar's manifest holds the program's version. A test holds it to the pom's. */
    public static final String TUTTI = "0.1.0";

    static final String UNKNOWN = "unknown";

    private static final Pattern FILE_NAME = Pattern.compile("(?:.*/)?([^/]*?)(?:-(\\d[^/]*))?\\.(?i:jar|zip)");

    private Versions() {}

    /** Maven writes no version into a manifest unless told to, but does put it in the file's name. */
    static Optional<String> inFileName(String path) {
        Matcher name = FILE_NAME.matcher(path);
        return name.matches() ? Optional.ofNullable(name.group(2)) : Optional.empty();
    }

    /** Returns {@code slowlog} for {@code slowlog-1.0.jar}. */
    static String withoutVersion(String fileName) {
        Matcher name = FILE_NAME.matcher(fileName);
        return name.matches() ? name.group(1) : fileName;
    }
}
