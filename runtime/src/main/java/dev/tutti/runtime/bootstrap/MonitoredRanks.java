package dev.tutti.runtime.bootstrap;

import dev.tutti.JobStatus.State;
import dev.tutti.runtime.status.JobMonitor;
import dev.tutti.runtime.status.Snapshot;
import java.util.Optional;

/** The ranks of a table, as its monitor reaches them. */
record MonitoredRanks(Coordinator table) implements JobMonitor.Ranks {
    @Override
    public int size() {
        return table.size();
    }

    @Override
    public Optional<Snapshot> absence(int rank) {
        if (table.seat(rank) != null) {
            return Optional.empty();
        }
        if (table.isGone(rank)) {
            return Optional.of(table.failure(rank)
                    .map(how -> Snapshot.of(State.FAILED, "it " + how))
                    .orElse(Snapshot.of(State.LEFT, "")));
        }
        boolean hasJoined = table.isSuccessor() || table.isSeated(rank);
        return Optional.of(Snapshot.of(hasJoined ? State.NOT_ANSWERING : State.NOT_JOINED, ""));
    }

    @Override
    public void send(int rank, byte[] message) {
        Coordinator.Seat seat = table.seat(rank);
        if (seat != null) {
            seat.fromMonitor(message);
        }
    }
}
