package dev.tutti.runtime.bootstrap;

import dev.tutti.BadArgumentException;
import dev.tutti.ConfigurationException;
import dev.tutti.Rendezvous;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a process's environment says about the job that it was started in. */
public record Environment(Map<String, String> variables) {
    public static final String RANK = "TUTTI_RANK";
    public static final String SIZE = "TUTTI_SIZE";
    public static final String ADDRESS = "TUTTI_RENDEZVOUS";
    public static final String SECRET = "TUTTI_SECRET";

    /** The key of the domain that a launcher's newcomer joins. Its rank and size are the domain's. */
    public static final String DOMAIN = "TUTTI_DOMAIN";

    /** The value of {@link #RANK} in a process that is to wait until a running job admits it. */
    public static final String NEWCOMER = "new";

    static final String SERVED = "TUTTI_RENDEZVOUS_SERVED";
    private static final String HOST_CORES = "TUTTI_HOST_CORES";

    /** Returns the rendezvous that our own variables give, or nothing if there are none. */
    public Optional<Rendezvous> rendezvous() {
        if (get(RANK).isEmpty() && get(SIZE).isEmpty() && get(ADDRESS).isEmpty()) {
            return Optional.empty();
        }
        List<String> all = List.of(RANK, SIZE, ADDRESS, SECRET);
        List<String> missing = new ArrayList<>();
        for (String name : all) {
            if (get(name).isEmpty()) {
                missing.add(name);
            }
        }
        if (!missing.isEmpty()) {
            throw new ConfigurationException(
                    "The environment lacks " + String.join(" and ", missing) + ". Set all of " + String.join(", ", all)
                            + " to join a job, or none to run alone.",
                    null);
        }
        try {
            return Optional.of(new Rendezvous(number(RANK), number(SIZE), get(ADDRESS), get(SECRET)));
        } catch (BadArgumentException e) {
            throw new ConfigurationException(RANK + " and " + SIZE + " do not fit. " + e.getMessage(), e);
        }
    }

    /** Returns whether the process is to wait until a running job admits it. */
    public boolean isNewcomer() {
        return get(RANK).equalsIgnoreCase(NEWCOMER);
    }

    /** Returns whether a launcher serves the rendezvous, rather than rank 0. */
    public boolean launched() {
        return !get(SERVED).isEmpty();
    }

    /** Returns the host's cores. The launcher says, since it shows each rank's JVM only its share. */
    public int hostCores() {
        return get(HOST_CORES).isEmpty() ? Runtime.getRuntime().availableProcessors() : number(HOST_CORES);
    }

    /** Leaves the values out, since one is the secret. */
    @Override
    public String toString() {
        return "environment";
    }

    /** Returns a variable, which is empty if it is not set. */
    public String get(String name) {
        return variables.getOrDefault(name, "").strip();
    }

    public int number(String name) {
        try {
            return Integer.parseInt(get(name));
        } catch (NumberFormatException e) {
            throw new ConfigurationException(name + " = \"" + get(name) + "\" is not a whole number.", e);
        }
    }
}
