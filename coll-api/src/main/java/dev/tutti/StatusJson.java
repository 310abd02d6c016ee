package dev.tutti;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Writes a {@link JobStatus} as JSON. */
final class StatusJson {
    private StatusJson() {}

    static String of(JobStatus status) {
        return "{\"ranks\":" + array(status.ranks(), StatusJson::rank)
                + ",\"cycle\":" + array(status.cycle(), String::valueOf)
                + ",\"findings\":" + array(status.findings(), StatusJson::quote) + "}";
    }

    private static String rank(JobStatus.Rank rank) {
        return "{\"rank\":" + rank.rank()
                + ",\"state\":" + quote(rank.state().toString())
                + ",\"detail\":" + quote(rank.detail())
                + ",\"pending\":" + array(rank.pending(), StatusJson::call)
                + ",\"unmatched\":" + array(rank.unmatched(), StatusJson::message)
                + ",\"lastCollectives\":" + array(rank.lastCollectives(), StatusJson::quote) + "}";
    }

    private static String call(JobStatus.Call call) {
        return "{\"description\":" + quote(call.description())
                + ",\"waitsFor\":" + array(call.waitsFor(), String::valueOf)
                + ",\"thread\":" + quote(call.thread())
                + ",\"source\":" + quote(call.source())
                + ",\"millis\":" + call.millis() + "}";
    }

    private static String message(JobStatus.Unmatched message) {
        return "{\"source\":" + message.source()
                + ",\"tag\":" + message.tag()
                + ",\"bytes\":" + message.bytes()
                + ",\"communicator\":" + quote(message.communicator()) + "}";
    }

    private static <T> String array(List<T> items, Function<T, String> json) {
        return items.stream().map(json).collect(Collectors.joining(",", "[", "]"));
    }

    private static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '"' || c == '\\') {
                quoted.append('\\').append(c);
            } else if (c < ' ' || c > '~') {
                quoted.append(String.format(Locale.ROOT, "\\u%04x", (int) c));
            } else {
                quoted.append(c);
            }
        }
        return quoted.append('"').toString();
    }
}
