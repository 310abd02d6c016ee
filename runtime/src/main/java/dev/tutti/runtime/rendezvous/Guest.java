package dev.tutti.runtime.rendezvous;

import dev.tutti.runtime.progress.Threads;
import dev.tutti.runtime.rendezvous.Wire.Note;
import dev.tutti.runtime.rendezvous.Wire.Type;
import dev.tutti.transport.Secret;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.List;

/** The server's end of one connection. */
final class Guest implements Table.Seat {
    private static final int HANDSHAKE_MILLIS = 60_000;
    private static final int STRANGER = -1;

    private final Wire wire;
    private final Table table;
    private final Secret secret;
    private final Thread thread;
    private volatile int rank = STRANGER;

    Guest(Wire wire, Table table, Secret secret) {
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
        wire.send(new Note(Type.GATHERED, 0, all));
    }

    @Override
    public void broken(int other, String how) {
        wire.send(Note.ofText(Type.BROKEN, other, how));
    }

    @Override
    public void left(int other, long frames) {
        wire.send(Note.ofNumbers(Type.LEFT, other, frames));
    }

    @Override
    public void failed(int other, String how) {
        wire.send(Note.ofText(Type.FAILED, other, how));
    }

    private void serve() {
        try {
            if (admit()) {
                relay();
            }
        } catch (IOException e) {
            if (!isStranger()) {
                table.fail(rank, "has died, or exited without closing its job");
            }
        } finally {
            wire.close();
        }
    }

    private boolean admit() throws IOException {
        byte[] challenge = Secret.challenge();
        wire.setTimeout(HANDSHAKE_MILLIS);
        wire.out.writeInt(Wire.MAGIC);
        wire.out.writeInt(Wire.VERSION);
        wire.out.write(challenge);
        wire.out.flush();
        int claimed = wire.in.readInt();
        int size = wire.in.readInt();
        byte[] theirChallenge = wire.read(Secret.LENGTH);
        if (!secret.accepts(Wire.purpose("rank", claimed, size), challenge, wire.read(Secret.LENGTH))) {
            return refuse("its secret is not the job's. Give every rank the same " + Environment.SECRET);
        }
        if (size != table.size() || claimed < 0 || claimed >= size) {
            return refuse("it counts " + size + " ranks, and the job has " + table.size());
        }
        wire.setTimeout(0);
        byte[] proof = secret.prove(Wire.purpose("server", claimed, size), theirChallenge);
        // One lock for both, so that no note about another rank comes before the welcome.
        synchronized (table) {
            if (!table.sit(claimed, this)) {
                return refuse("that rank has joined before. Each rank joins once, under a number of its own");
            }
            rank = claimed;
            wire.send(new Note(Type.WELCOME, rank, List.of(proof)));
        }
        return true;
    }

    private boolean refuse(String reason) {
        wire.send(Note.ofText(Type.REFUSED, 0, reason));
        return false;
    }

    private void relay() throws IOException {
        Note note = wire.receive();
        for (; note.type() == Type.GIVE; note = wire.receive()) {
            table.give(rank, note.parts().getFirst());
        }
        switch (note.type()) {
            case LEAVE -> table.leave(rank, note.numbers(table.size()));
            case FAILED -> table.fail(rank, note.text());
            default -> throw new ProtocolException("a note of type " + note.type());
        }
    }
}
