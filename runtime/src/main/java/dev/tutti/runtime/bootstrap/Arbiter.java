package dev.tutti.runtime.bootstrap;

import dev.tutti.runtime.membership.HeartbeatTimeouts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Decides about ranks that may still be running: those that are silent, and those that cannot reach each other. No rank
 * decides that by itself, so all come to the same verdict, and the rank that is put out of the job hears it too.
 *
 * <p>A rank that serves the meeting can be replaced, and cannot tell whether it is the one that is cut off. So it puts a
 * silent rank out only while it hears a quorum: most of the job's ranks, or half of them with the lowest. Without one it
 * ends the job for the ranks that it still reaches. At most one side of a split network goes on.
 */
final class Arbiter {
    /** One rank's report that it cannot reach another. */
    private static final class Charge {
        final int accuser;
        final int accused;
        final String reason;
        boolean served;
        long waited;

        Charge(int accuser, int accused, String reason) {
            this.accuser = accuser;
            this.accused = accused;
            this.reason = reason;
        }

        String describe() {
            return "rank " + accuser + " could not reach rank " + accused + " (" + reason + ")";
        }
    }

    /** Also the lock of all that is here. */
    private final Coordinator table;

    private final long[] quiet;
    private final List<Charge> charges = new ArrayList<>();
    private HeartbeatTimeouts silence = new HeartbeatTimeouts(Long.MAX_VALUE / 8);
    private boolean limitKnown;
    private boolean inOffice;
    private boolean needsQuorum;

    /** How long a successor still waits for its first quorum. */
    private long untilQuorum = Long.MAX_VALUE;

    Arbiter(Coordinator table) {
        this.table = table;
        needsQuorum = table.isSuccessor();
        quiet = new long[table.size()];
        inOffice = !table.isSuccessor();
    }

    /** Notes that a rank serves. A launcher has no successor, and so needs no quorum. */
    void requireQuorum() {
        synchronized (table) {
            needsQuorum = true;
        }
    }

    HeartbeatTimeouts silence() {
        synchronized (table) {
            return silence;
        }
    }

    /** Notes a heartbeat. Where the ranks' limits differ, the longest holds. */
    void heard(int rank, long limit) {
        synchronized (table) {
            quiet[rank] = 0;
            if (!limitKnown || limit > silence.limit()) {
                limitKnown = true;
                silence = new HeartbeatTimeouts(limit);
            }
        }
    }

    /** Forgets how long the ranks have been silent, because this process could not listen. */
    void forgiveSilence() {
        synchronized (table) {
            for (int rank = 0; rank < quiet.length; rank++) {
                quiet[rank] = 0;
            }
        }
    }

    /** Notes a rank that will say no more here. The verdict waits until what came at the same time has been read. */
    void giveUp(int rank) {
        synchronized (table) {
            quiet[rank] = Math.max(quiet[rank], silence.overdue() - 3 * silence.tick());
        }
    }

    /** Succeeds a server. If that one fell silent, it may still be running, and have kept the other ranks. */
    void takeOffice(int rank, HeartbeatTimeouts own, boolean afterSilence) {
        synchronized (table) {
            heard(rank, own.limit());
            inOffice = true;
            untilQuorum = afterSilence ? silence.answer() : Long.MAX_VALUE;
        }
    }

    void accuse(int accuser, int accused, String reason) {
        synchronized (table) {
            if (accuser != accused
                    && charges.stream().noneMatch(old -> old.accuser == accuser && old.accused == accused)) {
                charges.add(new Charge(accuser, accused, reason));
                serveCharges();
            }
        }
    }

    /** Both ends of a broken link are running, so one has to go: the higher, whichever noticed first. */
    void answered(int accused) {
        synchronized (table) {
            for (Charge charge : charges) {
                if (charge.accused == accused && charge.served && !isMoot(charge)) {
                    table.expel(Math.max(charge.accuser, accused), "was put out of the job: " + charge.describe());
                }
            }
        }
    }

    /** Lets time pass. */
    void tick(long millis) {
        synchronized (table) {
            if (!inOffice) {
                return;
            }
            for (int rank = 0; rank < quiet.length; rank++) {
                if (table.isSeated(rank) || table.isSuccessor()) {
                    quiet[rank] += millis;
                }
            }
            serveCharges();
            charges.forEach(charge -> charge.waited += charge.served ? millis : 0);
            judge(millis);
        }
    }

    private void serveCharges() {
        charges.removeIf(this::isMoot);
        for (Charge charge : charges) {
            if (inOffice && !charge.served) {
                charge.served = table.summon(charge.accused);
            }
        }
    }

    private void judge(long millis) {
        if (!needsQuorum || isQuorum(this::isPresent)) {
            untilQuorum = Long.MAX_VALUE;
            for (int rank = 0; rank < quiet.length; rank++) {
                if (!table.isGone(rank) && isOverdue(rank)) {
                    table.expel(rank, silence.exceeded());
                }
            }
            for (Charge charge : charges) {
                if (charge.waited >= silence.answer() && !isMoot(charge)) {
                    table.expel(charge.accused, "was put out of the job: " + charge.describe());
                }
            }
            return;
        }
        untilQuorum -= millis;
        if (untilQuorum <= 0 || !isQuorum(rank -> !isOverdue(rank))) {
            remaining()
                    .filter(rank -> !isPresent(rank))
                    .findFirst()
                    .ifPresent(rank -> table.adjourn(rank, silence.exceeded()));
        }
    }

    private boolean isMoot(Charge charge) {
        return table.isGone(charge.accuser) || table.isGone(charge.accused);
    }

    private boolean isPresent(int rank) {
        return table.isSeated(rank) && quiet[rank] < silence.answer();
    }

    private boolean isOverdue(int rank) {
        return quiet[rank] >= silence.overdue();
    }

    private boolean isQuorum(IntPredicate counts) {
        long surplus = 2 * remaining().filter(counts).count() - remaining().count();
        return surplus > 0 || (surplus == 0 && remaining().limit(1).allMatch(counts));
    }

    // A job that is still gathering is judged by the ranks that have come.
    private IntStream remaining() {
        return IntStream.range(0, quiet.length)
                .filter(rank -> table.isSuccessor() ? !table.isGone(rank) : table.isSeated(rank));
    }
}
