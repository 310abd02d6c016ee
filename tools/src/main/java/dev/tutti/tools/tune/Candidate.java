package dev.tutti.tools.tune;

import dev.tutti.Collective.Kind;
import java.util.HashMap;
import java.util.Map;

/**
 * An algorithm to be forced.
 *
 * @param segmentBytes 0 for whole messages
 */
record Candidate(String algorithm, long segmentBytes) {
    static Candidate parse(String text) {
        String[] parts = text.split("/", -1);
        return new Candidate(parts[0], parts.length == 1 ? 0 : Long.parseLong(parts[1]));
    }

    Map<String, String> parameters(Kind kind) {
        String name = "coll_tuned_" + kind + "_algorithm";
        // A site's file may have switched forced algorithms off.
        Map<String, String> forcing = new HashMap<>(Map.of(name, algorithm, "coll_tuned_use_dynamic_rules", "true"));
        if (segmentBytes != 0) {
            forcing.put(name + "_segmentsize", Long.toString(segmentBytes));
        }
        return forcing;
    }

    @Override
    public String toString() {
        return segmentBytes == 0 ? algorithm : algorithm + "/" + segmentBytes;
    }
}
