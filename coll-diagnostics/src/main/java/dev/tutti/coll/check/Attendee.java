package dev.tutti.coll.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.Data;
import dev.tutti.RankFailedException;
import dev.tutti.TuttiException;
import dev.tutti.coll.Channel;
import org.jspecify.annotations.Nullable;

/** A rank that tells the chair of its call, and waits for the verdict. */
final class Attendee implements Comparison {
    private final Channel channel;
    private final Seats seats;
    private final Waiting waiting;
    private final Statement own;
    private final byte[] claims;
    private final int chair;
    private final int[] note = new int[2];
    private boolean spoken;

    /** The text of the note whose head has come. */
    private byte @Nullable [] text;

    /** Who was missing when the chair last said so. Until it has, it is missing itself. */
    private @Nullable String missing;

    Attendee(Channel channel, Seats seats, Waiting waiting, Statement own, byte[] claims) {
        this.channel = channel;
        this.seats = seats;
        this.waiting = waiting;
        this.own = own;
        this.claims = claims;
        chair = seats.peer(Seats.CHAIR);
    }

    @Override
    public boolean passed() {
        try {
            return listen();
        } catch (RankFailedException gone) {
            Table table = new Table(seats);
            table.add(Seats.CHAIR, "(gone)", "");
            table.add(seats.own(), own);
            throw new RankFailedException(
                    gone.rank(), gone.getMessage() + " It is missing from " + waiting.call() + ":" + table);
        }
    }

    @Override
    public String awaited() {
        return (missing == null ? seats.name(Seats.CHAIR) : missing) + " to arrive at " + waiting.call(own);
    }

    private boolean listen() {
        if (!spoken) {
            spoken = true;
            Comparison.send(channel, own.encode(), chair);
            Comparison.send(channel, claims, chair);
            expectNote();
        }
        while (channel.idle()) {
            if (text == null) {
                text = Comparison.receive(channel, note[1], chair);
            } else if (note[0] == MISSING) {
                missing = new String(text, UTF_8);
                expectNote();
            } else if (text.length > 0) {
                throw new TuttiException(new String(text, UTF_8));
            } else {
                return true;
            }
        }
        // A chair that is there knows more, and speaks for all. One that has just come gets a moment to say so.
        if (missing == null && waiting.nanos() > Waiting.GRACE_NANOS) {
            waiting.look(this::awaited);
        }
        return false;
    }

    private void expectNote() {
        text = null;
        channel.receive(Data.of(note), 0, 2 * Integer.BYTES, chair);
    }
}
