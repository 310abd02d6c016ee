package dev.tutti.launcher.placement;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What {@code --map-by} says: how ranks are dealt to hosts, and to the hardware within each.
 *
 * @param resource what a host's ranks are dealt round; {@link Resource#NODE} leaves them all of the host
 * @param byNode whether hosts get one rank each in turn, rather than being filled in turn
 * @param quota the {@code ppr:N:resource}, if any
 * @param cpusPerRank the {@code PE=n}, or 0
 */
public record Mapping(
        Resource resource, boolean byNode, @Nullable Quota quota, int cpusPerRank, Set<Qualifier> qualifiers) {
    private static final String OPTION = "--map-by";
    private static final List<String> QUALIFIERS = List.of(
            "pe",
            "span",
            "oversubscribe",
            "nooversubscribe",
            "nolocal",
            "hwtcpus",
            "corecpus",
            "inherit",
            "noinherit",
            "wrap");

    /** So many ranks for each of a host's resources of one kind. */
    record Quota(int ranks, Resource resource) {}

    public enum Qualifier {
        /** Deal ranks round the resources of all hosts, as if they were one. */
        SPAN,
        OVERSUBSCRIBE,
        NOOVERSUBSCRIBE,
        /** Leave the launcher's host out. */
        NOLOCAL,
        /** {@code PE=n} counts hardware threads, and not cores. */
        HWTCPUS,
        /** When all hosts are full, start again with the first, as MPICH does. */
        WRAP
    }

    /** Reads all values of the option. They add up, since flags such as {@code -N} and {@code --nolocal} stand for one. */
    public static Mapping parse(List<String> texts) {
        String object = null;
        Quota quota = null;
        int cpus = 0;
        Set<Qualifier> qualifiers = EnumSet.noneOf(Qualifier.class);
        for (String text : texts) {
            Directive words = new Directive(OPTION, text);
            String first = words.skipEmpty() ? "" : words.resourceOr("slot", "ppr", "seq", "rankfile");
            switch (first) {
                case "" -> {}
                case "seq", "rankfile" ->
                    throw words.refusal("Tutti cannot take each rank's host from a file. Name the hosts of each group"
                            + " of ranks: -H a -n 1 App : -H b -n 2 App");
                case "ppr" -> quota = once(quota, new Quota(words.count(), Resource.named(words.resourceOr())), words);
                default -> object = once(object, first, words);
            }
            while (words.hasNext()) {
                String qualifier = words.keyword(QUALIFIERS);
                switch (qualifier) {
                    case "pe" -> cpus = once(cpus == 0 ? null : cpus, words.count(), words);
                    case "corecpus" -> qualifiers.remove(Qualifier.HWTCPUS);
                    case "inherit", "noinherit" -> {}
                    default -> qualifiers.add(Qualifier.valueOf(qualifier.toUpperCase(Locale.ROOT)));
                }
            }
            if (qualifiers.containsAll(List.of(Qualifier.OVERSUBSCRIBE, Qualifier.NOOVERSUBSCRIBE))) {
                throw words.refusal("oversubscribing is both allowed and forbidden. Remove one of the two.");
            }
        }
        Resource resource = object == null || object.equals("slot") ? Resource.NODE : Resource.named(object);
        if (resource == Resource.NODE && quota != null) {
            resource = quota.resource();
        }
        // A rank with several processors does not fit into one.
        boolean tooSmall = cpus > 1 && resource.compareTo(cpu(qualifiers)) >= 0;
        return new Mapping(tooSmall ? Resource.NODE : resource, "node".equals(object), quota, cpus, qualifiers);
    }

    private static <T> T once(@Nullable T before, T value, Directive words) {
        if (before != null && !before.equals(value)) {
            throw words.refusal(
                    "this contradicts an earlier " + OPTION + ", or a flag such as -N that stands for one.");
        }
        return value;
    }

    public boolean has(Qualifier qualifier) {
        return qualifiers.contains(qualifier);
    }

    /** Returns whether the number of ranks on each host follows from the mapping, without {@code -n}. */
    public boolean hasQuota() {
        return quota != null;
    }

    /** Returns what {@code PE=n} counts. */
    Resource cpu() {
        return cpu(qualifiers);
    }

    private static Resource cpu(Set<Qualifier> qualifiers) {
        return qualifiers.contains(Qualifier.HWTCPUS) ? Resource.HWTHREAD : Resource.CORE;
    }

    boolean needsTopology() {
        return resource != Resource.NODE || cpusPerRank > 0;
    }
}
