package dev.tutti.coll.hierarchical;

import dev.tutti.PersistentRequest;
import dev.tutti.coll.Channel;
import dev.tutti.coll.Task;
import java.util.List;

/**
 * Runs phases one after another, without blocking. They are prepared at once as persistent calls: with many such tasks under
 * way, ranks come to their phases in different orders, which only persistent calls allow.
 */
final class PhasedTask implements Task {
    private final List<PersistentRequest> phases;
    private final Channel channel;
    private int current;

    /** Keeps the channel, whose scratch the phases use, until it is closed. */
    PhasedTask(List<Phase> phases, Channel channel) {
        this.phases = phases.stream()
                .map(phase -> phase.group().persistent(phase.call()))
                .toList();
        this.channel = channel;
    }

    @Override
    public void start() {
        current = 0;
        phases.getFirst().start();
    }

    @Override
    public boolean test() {
        while (current < phases.size() && phases.get(current).test()) {
            if (++current < phases.size()) {
                phases.get(current).start();
            }
        }
        return current == phases.size();
    }

    @Override
    public void close() {
        phases.forEach(PersistentRequest::close);
        channel.close();
    }
}
