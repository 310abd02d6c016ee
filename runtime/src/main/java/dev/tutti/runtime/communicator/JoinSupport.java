package dev.tutti.runtime.communicator;

import dev.tutti.Communicator;
import dev.tutti.TuttiException;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.registry.CommunicatorState;
import java.util.List;
import java.util.Optional;

/** What the calls that join more processes need of a communicator, beyond its public methods. */
public final class JoinSupport {
    private final BaseCommunicator communicator;

    public JoinSupport(Communicator communicator) {
        this.communicator = (BaseCommunicator) communicator;
    }

    /** Returns the id of its domain. */
    public String domain() {
        return communicator.state().members().names().domain();
    }

    /** Returns whether loopback connects all ranks of its domain. */
    public boolean isOnOneHost() {
        return communicator.all.oneHost;
    }

    /** Returns every rank's bytes, by a collective that the stack does not see. */
    public List<byte[]> allgather(byte[] mine) {
        CommunicatorState state = communicator.state();
        state.engine().enter();
        try {
            state.checkUsable();
            return state.allgather().ofBytes(mine);
        } finally {
            state.engine().exit();
        }
    }

    /** Throws if its next collective is sure to fail. It is for a root that waits outside any collective. */
    public void checkWhole() {
        CommunicatorState state = communicator.state();
        state.engine().enter();
        try {
            state.checkOpen();
            state.engine().progress();
            for (int peer = 0; peer < communicator.size(); peer++) {
                TuttiException loss = state.members().matching().lossOf(peer);
                if (loss != null) {
                    throw Failures.here(loss);
                }
            }
            if (state.collectives().hasFailed()) {
                throw new TuttiException("The communicator has failed: " + state + ".");
            }
        } finally {
            state.engine().exit();
        }
    }

    /** Makes an intercommunicator between its first ranks and the rest. */
    public Communicator twoGroups(int firstGroup) {
        return communicator.derive(child -> child.twoGroups(firstGroup));
    }

    /** Makes a communicator of this rank's side of {@link #twoGroups}, to be the world of spawned ranks. */
    public Communicator worldOfGroup(int firstGroup) {
        int side = communicator.rank() < firstGroup ? 0 : 1;
        return communicator.derive(child -> child.named("the world").split(side, 0, Optional.empty()));
    }

    /** See {@link Recovery#findAbsent}. */
    public Optional<TuttiException> findAbsent() {
        return communicator.recovery().findAbsent();
    }
}
