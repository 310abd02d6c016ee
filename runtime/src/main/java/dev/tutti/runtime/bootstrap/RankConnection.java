package dev.tutti.runtime.bootstrap;

import dev.tutti.runtime.bootstrap.ControlChannel.Kind;
import dev.tutti.runtime.bootstrap.ControlChannel.Note;
import dev.tutti.runtime.progress.RankList;
import dev.tutti.runtime.progress.Threads;
import dev.tutti.runtime.status.FinalLogs;
import dev.tutti.transport.Secret;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.List;

/** The server's end of one connection. */
final class RankConnection implements Coordinator.Seat {
    private static final int HANDSHAKE_MILLIS = 60_000;
    private static final long LONGEST_LIMIT = Long.MAX_VALUE / 8;
    private static final int STRANGER = -1;

    private final ControlChannel wire;
    private final Coordinator table;
    private final Arbiter arbiter;
    private final Secret secret;
    private final Thread thread;
    private volatile int rank = STRANGER;

    RankConnection(ControlChannel wire, Coordinator table, Arbiter arbiter, Secret secret) {
        this.arbiter = arbiter;
        this.wire = wire;
        this.table = table;
        this.secret = secret;
        thread = Thread.ofPlatform().daemon().name("tutti-rendezvous-guest").start(this::serve);
    }

    boolean isStranger() {
        return rank == STRANGER;
    }

    boolean hasGone() {
        return !thread.isAlive();
    }

    void dismiss() {
        wire.close();
        Threads.join(thread);
    }

    @Override
    public void gathered(List<byte[]> all) {
        wire.send(new Note(Kind.GATHERED, 0, all));
    }

    @Override
    public void broken(int other, String how) {
        wire.send(Note.ofText(Kind.BROKEN, other, how));
    }

    @Override
    public void left(int other, long frames, long checksum) {
        wire.send(Note.ofNumbers(Kind.LEFT, other, frames, checksum));
    }

    @Override
    public void differed(FinalLogs.Difference difference) {
        boolean skipped = difference.early() >= 0;
        wire.send(Note.ofText(
                skipped ? Kind.SKIPPED : Kind.DIFFERED, skipped ? difference.early() : rank, difference.text()));
    }

    @Override
    public void fromMonitor(byte[] message) {
        wire.send(new Note(Kind.STATUS, rank, List.of(message)));
    }

    @Override
    public void failed(int other, String how) {
        wire.send(Note.ofText(Kind.FAILED, other, how));
    }

    @Override
    public void summoned() {
        wire.send(Note.ofText(Kind.SUMMONS, rank, ""));
    }

    @Override
    public void adjourned(int other, String how) {
        wire.send(Note.ofText(Kind.ADJOURNED, other, how));
    }

    private void serve() {
        try {
            if (admit()) {
                relay();
            }
        } catch (IOException e) {
            if (!isStranger()) {
                table.fail(rank, Coordinator.DIED);
            }
        } finally {
            wire.close();
        }
    }

    private boolean admit() throws IOException {
        byte[] challenge = Secret.challenge();
        wire.setTimeout(HANDSHAKE_MILLIS);
        wire.out.writeInt(ControlChannel.MAGIC);
        wire.out.writeInt(ControlChannel.VERSION);
        wire.out.write(challenge);
        wire.out.flush();
        int claimed = wire.in.readInt();
        int size = wire.in.readInt();
        byte[] theirChallenge = wire.read(Secret.LENGTH);
        if (!secret.accepts(ControlChannel.purpose("rank", claimed, size), challenge, wire.read(Secret.LENGTH))) {
            return refuse("its secret is not the job's. Give every rank the same " + Environment.SECRET);
        }
        if (size != table.size() || claimed < 0 || claimed >= size) {
            return refuse("it counts " + size + " ranks, and the job has " + table.size());
        }
        wire.setTimeout(0);
        byte[] proof = secret.prove(ControlChannel.purpose("server", claimed, size), theirChallenge);
        // One lock for both, so that no note about another rank comes before the welcome.
        synchronized (table) {
            if (!table.admits(claimed)) {
                return refuse("that rank has joined before. Each rank joins once, under a number of its own");
            }
            rank = claimed;
            wire.send(new Note(Kind.WELCOME, rank, List.of(proof)));
            table.sit(claimed, this);
        }
        return true;
    }

    private boolean refuse(String reason) {
        wire.send(Note.ofText(Kind.REFUSED, 0, reason));
        return false;
    }

    // The rank closes first, once it has heard that it is gone.
    private void relay() throws IOException {
        while (true) {
            Note note = wire.receive();
            if (note.type() == Kind.DESERT) {
                arbiter.giveUp(rank);
                return;
            }
            while (!table.isGone(rank) && !tryToAct(note)) {
                wire.awaitMemory();
            }
        }
    }

    private boolean tryToAct(Note note) throws ProtocolException {
        try {
            act(note);
            return true;
        } catch (OutOfMemoryError _) {
            return false;
        }
    }

    private void act(Note note) throws ProtocolException {
        switch (note.type()) {
            case BEAT -> {
                arbiter.heard(rank, Math.clamp(note.numbers(1)[0], 1, LONGEST_LIMIT));
                wire.send(note);
            }
            case GIVE -> table.give(rank, note.parts().getFirst());
            case LEAVE -> table.leave(rank, note.numbers(table.size()));
            case FAILED -> table.fail(rank, note.text());
            case ACCUSE -> arbiter.accuse(rank, note.rank(), note.text());
            case SUMMONS -> arbiter.answered(rank);
            case KNOWN_LEFT -> table.leave(note.rank(), new long[0]);
            case KNOWN_FAILED -> table.fail(note.rank(), note.text());
            case STATUS -> table.monitor().receive(rank, note.parts().getFirst());
            case FINAL_LOGS -> {
                byte[] logs = note.parts().getFirst();
                table.takeFinalLogs(rank, FinalLogs.checksumOf(logs), logs);
            }
            case MISSING -> {
                List<Integer> missing = table.missing();
                wire.send(Note.ofText(Kind.MISSING, rank, missing.isEmpty() ? "" : RankList.of(missing)));
            }
            default -> throw new ProtocolException("a note of type " + note.type());
        }
    }
}
