package dev.tutti.coll.check;

import dev.tutti.coll.check.Claim.Route;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;

/** Finds the first way in which the ranks' calls differ. It takes the most common value for the right one. */
final class Judge {
    private static final long NO_OPINION = -1;

    private record Party(int seat, Claim claim) {}

    /** The seats that hold the most common value, and those that hold another. */
    private record Split(BitSet most, BitSet odd) {}

    private final Seats seats;
    private final Map<Integer, Statement> statements;
    private final IntFunction<List<Claim>> claims;
    private final Table table;

    /** Takes the statements of all seats, in order. */
    Judge(Seats seats, Map<Integer, Statement> statements, IntFunction<List<Claim>> claims) {
        this.seats = seats;
        this.statements = statements;
        this.claims = claims;
        table = new Table(seats);
    }

    /** Returns what is wrong, or nothing. */
    String verdict(String call) {
        Optional<String> difference = differenceIn("the operation", Statement::kind)
                .or(() -> differenceIn("the form of the call", Statement::form))
                .or(() -> differenceIn("the root", Statement::root))
                .or(this::wronglyAside)
                .or(this::differenceInData)
                .or(() -> differenceIn("the op", Statement::op));
        if (difference.isEmpty()) {
            return "";
        }
        statements.forEach(table::add);
        return "The ranks disagree on " + call + ": " + difference.get() + "." + table;
    }

    private Optional<String> differenceIn(String what, ToLongFunction<Statement> field) {
        Split split = split(List.copyOf(statements.values()), field);
        if (split.odd.isEmpty()) {
            return Optional.empty();
        }
        table.keep(split.odd.nextSetBit(0));
        return Optional.of(seats.name(split.odd) + (split.odd.cardinality() == 1 ? " differs from " : " differ from ")
                + seats.name(split.most) + " in " + what);
    }

    private Optional<String> wronglyAside() {
        int root = statements.values().stream().mapToInt(Statement::root).max().orElseThrow();
        BitSet odd = new BitSet();
        statements.forEach((seat, statement) -> odd.set(
                seat,
                root != Statement.NONE
                        && statement.root() == Statement.NONE
                        && (seat == root || seats.group(seat) != seats.group(root))));
        return odd.isEmpty()
                ? Optional.empty()
                : Optional.of(seats.name(odd) + " gave NULL_RANK, but the root is " + seats.name(root));
    }

    // Only the strictest claim on each route is kept, until one is found that does not match it.
    private Optional<String> differenceInData() {
        Map<Route, Claim> strictest = new HashMap<>();
        for (int seat : statements.keySet()) {
            for (Claim claim : claims.apply(seat)) {
                Claim known = strictest.putIfAbsent(claim.route(), claim);
                if (known == null) {
                    continue;
                }
                boolean typed = known.signature() != Claim.ANY_TYPE && claim.signature() != Claim.ANY_TYPE;
                if (known.bytes() != claim.bytes() || (typed && known.signature() != claim.signature())) {
                    return Optional.of(explain(claim.route()));
                }
                if (known.signature() == Claim.ANY_TYPE) {
                    strictest.put(claim.route(), claim);
                }
            }
        }
        return Optional.empty();
    }

    private String explain(Route route) {
        List<Party> parties = statements.keySet().stream()
                .flatMap(seat -> claims.apply(seat).stream()
                        .filter(claim -> claim.route().equals(route))
                        .map(claim -> new Party(seat, claim)))
                .sorted(Comparator.comparing(party -> !party.claim.sends()))
                .toList();
        Split split = split(parties, party -> party.claim.bytes());
        boolean sizes = !split.odd.isEmpty();
        if (!sizes) {
            split = split(parties, party -> party.claim.signature());
        }
        Party odd = parties.get(split.odd.nextSetBit(0));
        Party usual = parties.get(split.most.nextSetBit(0));
        table.keep(odd.seat);
        table.keep(usual.seat);
        return words(odd, sizes) + ", but " + words(usual, sizes);
    }

    private String words(Party party, boolean withBytes) {
        Claim claim = party.claim;
        int other = claim.sends() ? claim.route().to() : claim.route().from();
        return seats.name(party.seat)
                + (claim.sends() ? " sends " : " expects ")
                + claim.amount()
                + (withBytes ? " (" + claim.bytes() + " B)" : "")
                + (other == Route.ALL ? "" : (claim.sends() ? " to " : " from ") + seats.name(other));
    }

    /** Splits the indices of a list; of values that are equally common, the first wins. */
    private static <T> Split split(List<T> items, ToLongFunction<T> value) {
        Map<Long, BitSet> holders = new LinkedHashMap<>();
        BitSet odd = new BitSet();
        for (int i = 0; i < items.size(); i++) {
            long held = value.applyAsLong(items.get(i));
            if (held != NO_OPINION) {
                holders.computeIfAbsent(held, _ -> new BitSet()).set(i);
                odd.set(i);
            }
        }
        BitSet most = new BitSet();
        for (BitSet some : holders.values()) {
            most = some.cardinality() > most.cardinality() ? some : most;
        }
        odd.andNot(most);
        return new Split(most, odd);
    }
}
