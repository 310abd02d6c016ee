package dev.tutti.runtime.collective;

import dev.tutti.base.stack.ChoiceListeners;
import dev.tutti.call.OperationNames;
import dev.tutti.runtime.group.Members;
import dev.tutti.runtime.metrics.CollectiveEvent;

/** Makes the Flight Recorder events of one communicator's collectives. It exists only once the recorder runs. */
final class CollectiveEvents {
    /** What carries one call out. It changes if a module hands the call further down after it has started. */
    static final class Choice {
        String component = "";
        String algorithm = "";
    }

    private final String job;
    private final int rank;
    private final String communicator;

    /** That of the call that was prepared last. */
    Choice latest = new Choice();

    CollectiveEvents(String job, Members members, ChoiceListeners choices) {
        this.job = job;
        rank = members.number(members.rank());
        communicator = members.commonName();
        choices.listen((component, algorithm) -> {
            latest.component = component;
            latest.algorithm = algorithm;
        });
    }

    /** Called before a call is prepared. */
    void nextCall() {
        latest = new Choice();
    }

    void begin(CollectiveOperation run) {
        CollectiveEvent event = new CollectiveEvent();
        if (event.isEnabled()) {
            event.begin();
            run.observe(() -> commit(event, run));
        }
    }

    private void commit(CollectiveEvent event, CollectiveOperation run) {
        Choice choice = run.choice == null ? new Choice() : run.choice;
        event.component = choice.component;
        event.algorithm = choice.algorithm;
        event.call = run.call;
        event.commit(job, rank, OperationNames.of(run.operation), run.bytes, communicator, run.failure() != null);
    }
}
