package dev.tutti.coll.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.Data;
import dev.tutti.RankFailedException;
import dev.tutti.TuttiException;
import dev.tutti.coll.Channel;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The rank that hears every other's call, and judges. */
final class Chair implements Comparison {
    private static final long NOTE_NANOS = 100_000_000;

    private final Channel channel;
    private final Seats seats;
    private final Waiting waiting;
    private final Statement own;
    private final List<Claim> ownClaims;
    private final byte[][] headers;
    private final byte[][] bodies;
    private final Map<Integer, Statement> statements = new TreeMap<>();
    private final BitSet missing = new BitSet();
    private boolean listening;
    private long lastLook;
    private int missingAtLastNote;
    private @Nullable String verdict;

    Chair(Channel channel, Seats seats, Waiting waiting, Statement own, List<Claim> ownClaims) {
        this.channel = channel;
        this.seats = seats;
        this.waiting = waiting;
        this.own = own;
        this.ownClaims = ownClaims;
        headers = new byte[seats.count()][Statement.BYTES];
        bodies = new byte[seats.count()][];
        statements.put(Seats.CHAIR, own);
        missing.set(1, seats.count());
    }

    @Override
    public boolean passed() {
        try {
            if (verdict == null) {
                hear();
            }
            if (verdict == null || !channel.idle()) {
                return false;
            }
        } catch (RankFailedException gone) {
            if (verdict == null) {
                throw new RankFailedException(
                        gone.rank(),
                        gone.getMessage() + " It is missing from " + waiting.call() + ":" + absences(gone));
            }
            if (verdict.isEmpty()) {
                throw gone;
            }
        }
        if (!verdict.isEmpty()) {
            throw new TuttiException(verdict);
        }
        return true;
    }

    @Override
    public String awaited() {
        BitSet absent = absent();
        return (absent.isEmpty() ? "the other ranks" : seats.name(absent)) + " to arrive at " + waiting.call(own);
    }

    private void hear() {
        if (!listening) {
            listening = true;
            missing.stream()
                    .forEach(seat -> channel.receive(Data.of(headers[seat]), 0, Statement.BYTES, seats.peer(seat)));
        }
        boolean due = waiting.nanos() - lastLook >= NOTE_NANOS;
        if (channel.idle() || due) {
            admit();
        }
        if (missing.isEmpty()) {
            if (channel.idle()) {
                verdict = new Judge(seats, statements, this::claimsOf).verdict(waiting.call());
                tellThoseHere(VERDICT, verdict);
            }
        } else if (due) {
            lastLook = waiting.nanos();
            if (missing.cardinality() != missingAtLastNote) {
                missingAtLastNote = missing.cardinality();
                tellThoseHere(MISSING, seats.name(missing));
            }
            waiting.look(() -> seats.name(missing) + " to arrive at " + waiting.call() + ":" + absences(null));
        }
    }

    /** Reads the statements that have come, and asks for their claims. */
    private void admit() {
        for (int seat : missing.stream().toArray()) {
            if (Statement.isComplete(headers[seat])) {
                Statement statement = Statement.decode(headers[seat]);
                statements.put(seat, statement);
                missing.clear(seat);
                bodies[seat] = Comparison.receive(channel, statement.claimBytes(), seats.peer(seat));
            }
        }
    }

    private List<Claim> claimsOf(int seat) {
        return seat == Seats.CHAIR ? ownClaims : Claim.decode(bodies[seat]);
    }

    private void tellThoseHere(int type, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        Data note = Data.of(new int[] {type, bytes.length});
        for (int seat : statements.keySet()) {
            if (seat != Seats.CHAIR) {
                channel.send(note, 0, note.bytes(), seats.peer(seat));
                Comparison.send(channel, bytes, seats.peer(seat));
            }
        }
    }

    private BitSet absent() {
        BitSet absent = new BitSet();
        missing.stream().filter(seat -> !Statement.isComplete(headers[seat])).forEach(absent::set);
        return absent;
    }

    private Table absences(@Nullable RankFailedException gone) {
        Table table = new Table(seats);
        for (int seat = 0; seat < seats.count(); seat++) {
            if (seat == Seats.CHAIR || Statement.isComplete(headers[seat])) {
                table.add(seat, seat == Seats.CHAIR ? own : Statement.decode(headers[seat]));
            } else {
                boolean lost = gone != null && seats.jobRank(seat) == gone.rank();
                table.add(seat, lost ? "(gone)" : "(not arrived)", "");
                table.keep(seat);
            }
        }
        return table;
    }
}
