package dev.tutti.runtime.collective;

import dev.tutti.coll.Task;
import java.util.Optional;

/** Two tasks as one: the second starts when the first has ended. */
final class TaskSequence implements Task {
    private final Task first;
    private final Task second;
    private boolean firstEnded;

    TaskSequence(Task first, Task second) {
        this.first = first;
        this.second = second;
    }

    @Override
    public void start() {
        firstEnded = false;
        first.start();
    }

    @Override
    public boolean test() {
        if (!firstEnded && first.test()) {
            firstEnded = true;
            second.start();
        }
        return firstEnded && second.test();
    }

    @Override
    public Optional<String> awaited() {
        return (firstEnded ? second : first).awaited();
    }

    @Override
    public void close() {
        try {
            first.close();
        } finally {
            second.close();
        }
    }
}
