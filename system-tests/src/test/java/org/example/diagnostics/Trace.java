package org.example.diagnostics;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** A trace file, read as strict JSON. */
record Trace(List<? extends Config> events) {
    static Trace read(Path file) throws IOException {
        return parse(Files.readString(file));
    }

    /** Reads the whole lines of a file that is being written, or whose writer was killed. */
    static Trace readSoFar(Path file) throws IOException {
        return parse(Files.readString(file)
                .lines()
                .map(line -> line.replaceFirst("[ ,]+$", ""))
                .filter(line -> line.startsWith("{") && line.endsWith("}}"))
                .collect(Collectors.joining(",", "[", "]")));
    }

    /** Returns a rank's events of some phases. */
    List<? extends Config> of(int rank, String phases) {
        return events.stream()
                .filter(event -> event.getInt("pid") == rank + 1 && phases.contains(event.getString("ph")))
                .toList();
    }

    /** Returns the calls of a rank that have ended. */
    List<? extends Config> calls(int rank) {
        return of(rank, "XE");
    }

    static double end(Config event) {
        return event.getDouble("ts") + (event.hasPath("dur") ? event.getDouble("dur") : 0);
    }

    private static Trace parse(String text) {
        return new Trace(ConfigFactory.parseString(
                        "{\"events\":" + text + "}",
                        ConfigParseOptions.defaults().setSyntax(ConfigSyntax.JSON))
                .getConfigList("events"));
    }
}
