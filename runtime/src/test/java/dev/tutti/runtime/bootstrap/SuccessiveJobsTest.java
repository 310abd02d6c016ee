package dev.tutti.runtime.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.runtime.bootstrap.names.NameMessage;
import dev.tutti.runtime.bootstrap.names.NameMessage.Action;
import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.membership.ControlMessage.Kind;
import dev.tutti.runtime.membership.FailureDetector;
import dev.tutti.runtime.progress.RankList;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A launcher's coordinator of three ranks, which come and go. */
class SuccessiveJobsTest implements FailureDetector.Network {
    private final List<ControlMessage> toRankZero = new ArrayList<>();
    private final Coordinator coordinator = new Coordinator(3, FailureDetector.Role.SOLE, this);

    @BeforeEach
    void allJoin() {
        coordinator.serveSuccessiveJobs();
        for (int rank = 0; rank < 3; rank++) {
            assertThat(call(rank)).isEqualTo(Kind.WELCOME);
        }
    }

    private Kind call(int rank) {
        Optional<ControlMessage> refusal = coordinator.turnAway(rank);
        if (refusal.isEmpty()) {
            coordinator.connected(rank);
        }
        return refusal.map(ControlMessage::kind).orElse(Kind.WELCOME);
    }

    private void leave(int... ranks) throws ProtocolException {
        for (int rank : ranks) {
            coordinator.receive(rank, new ControlMessage(Kind.LEAVE, rank, new byte[4 * Long.BYTES]));
        }
        toRankZero.clear();
    }

    @Test
    void aRankComesAgainOnlyWhenAllHaveGoneAndNeverTwiceAtOnce() throws ProtocolException {
        leave(0, 1);
        assertThat(List.of(call(0), call(2))).containsExactly(Kind.TRY_AGAIN, Kind.REFUSED);
        leave(2);
        assertThat(List.of(call(0), call(0), call(2))).containsExactly(Kind.WELCOME, Kind.REFUSED, Kind.WELCOME);
        assertThat(coordinator.departures()).isEmpty();
        assertThat(toRankZero).isEmpty();
    }

    @Test
    void ranksThatHaveExitedOrDiedAreGoneFromTheNextJob() throws ProtocolException {
        coordinator.disconnected(2);
        // The exit overtakes the rank's last message.
        coordinator.exited(1, "exited with status 0");
        leave(0, 1);
        assertThat(List.of(call(1), call(2), call(0))).containsExactly(Kind.REFUSED, Kind.REFUSED, Kind.WELCOME);
        assertThat(toRankZero).extracting(Object::toString).containsExactly("FAILED 2", "FAILED 1");
        assertThat(List.of(coordinator.hasDied(1), coordinator.hasDied(2))).containsExactly(false, true);
    }

    @Test
    void whatIsLateForOneJobDoesNotCountInTheNext() throws ProtocolException {
        leave(0, 1, 2);
        assertThat(call(0)).isEqualTo(Kind.WELCOME);
        coordinator.receive(1, new ControlMessage(Kind.ALLGATHER, 1, Modex.encode(Map.of())));
        coordinator.disconnected(1);
        assertThat(coordinator.missingRanks()).isEqualTo(RankList.of(List.of(0, 1, 2)));
    }

    @Test
    void theNextJobHasNoneOfTheLastOnesNames() throws ProtocolException {
        coordinator.receive(1, new NameMessage(Action.PUBLISH, 1, "service", "port").encode(1));
        assertThat(lookup()).isEqualTo("port");
        leave(0, 1, 2);
        assertThat(call(0)).isEqualTo(Kind.WELCOME);
        assertThat(lookup()).isEmpty();
    }

    private String lookup() throws ProtocolException {
        coordinator.receive(0, new NameMessage(Action.LOOKUP, 1, "service", "").encode(0));
        return NameMessage.decode(toRankZero.getLast()).port();
    }

    @Override
    public void send(int rank, ControlMessage message) {
        if (rank == 0) {
            toRankZero.add(message);
        }
    }

    @Override
    public void shutDown() {}

    @Override
    public void expelled(int rank, String how) {}

    @Override
    public void probe(int rank) {}

    @Override
    public void cancelProbes() {}
}
