package dev.tutti.runtime.bootstrap.discovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a rank gives to a framework's store or allgather, as one line of text:
 *
 * <pre>tutti1 KEY RANK SIZE HOST STATE PORT DETAIL</pre>
 *
 * @param key a hash of the job's secret
 * @param host a hash that is equal for ranks on one host
 * @param port the coordinator's, or 0
 */
record ExchangeEntry(String key, int rank, int size, String host, State state, int port, String detail) {
    enum State {
        /** A rank other than 0, which has nothing to publish. */
        JOINING,
        /** Rank 0 listens. The detail is its addresses for other hosts, and is empty if it has only loopback. */
        LISTENING,
        /** Rank 0 cannot listen. The detail says why. */
        FAILED,
        /** All ranks have joined, so whoever reads this belongs to a later job. */
        COMPLETE
    }

    private static final Pattern LINE =
            Pattern.compile("tutti1 (\\S+) (\\d{1,5}) (\\d{1,5}) (\\S+) ([A-Z]+) (\\d{1,5}) ?(.*)", Pattern.DOTALL);

    /** Returns nothing for bytes that this version did not write. */
    static Optional<ExchangeEntry> decode(byte @Nullable [] bytes) {
        Matcher line = LINE.matcher(bytes == null ? "" : new String(bytes, UTF_8));
        for (State state : State.values()) {
            if (line.matches() && line.group(5).equals(state.name())) {
                return Optional.of(new ExchangeEntry(
                        line.group(1),
                        Integer.parseInt(line.group(2)),
                        Integer.parseInt(line.group(3)),
                        line.group(4),
                        state,
                        Integer.parseInt(line.group(6)),
                        line.group(7)));
            }
        }
        return Optional.empty();
    }

    byte[] encode() {
        return ("tutti1 " + key + " " + rank + " " + size + " " + host + " " + state + " " + port + " " + detail)
                .getBytes(UTF_8);
    }
}
