package dev.tutti.system.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Communicator;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Runs {@link RandomProgram}s under default settings. {@code -Dseeds.from=N -Dseeds.count=N} picks other seeds. */
@Timeout(300)
class RandomMistakeTest {
    private static final long FIRST_SEED = Long.getLong("seeds.from", 0);
    private static final long SEEDS = Long.getLong("seeds.count", 160);

    /** Some mistakes are found only after all ranks have waited for a while. */
    private static final int JOBS_AT_ONCE = 8;

    /** Tells a hang from an error. */
    private static final String TIMEOUT = "job_timeout";

    @Test
    void oneMistakeGivesAnErrorWithNoHangAndNoWrongResult() throws Exception {
        assertThat(faults(true)).isEmpty();
    }

    @Test
    void theCorrectProgramGivesRightResultsAndNoError() throws Exception {
        assertThat(faults(false)).isEmpty();
    }

    private static List<String> faults(boolean withMistake) throws Exception {
        List<String> faults = new CopyOnWriteArrayList<>();
        AtomicLong next = new AtomicLong(FIRST_SEED);
        Jobs.together(JOBS_AT_ONCE, _ -> {
            for (long seed = next.getAndIncrement(); seed < FIRST_SEED + SEEDS; seed = next.getAndIncrement()) {
                RandomProgram program = new RandomProgram(seed);
                String name = "\nseed " + seed + ", " + program + ": ";
                run(program, withMistake, fault -> faults.add(name + fault));
            }
        });
        return faults;
    }

    private static void run(RandomProgram program, boolean withMistake, Consumer<String> faults) {
        List<String> errors = new CopyOnWriteArrayList<>();
        // A rank that threw would abort the job, and so hide what the others make of the mistake by themselves.
        Consumer<Communicator> rank = world -> noting(
                errors, () -> program.run(world, withMistake, call -> faults.accept("a wrong result in " + call)));
        noting(
                errors,
                () -> Tutti.builder()
                        .set("transport", program.transport)
                        .set(TIMEOUT, System.getProperty("seeds.timeout", "60s"))
                        .execute(program.size, rank::accept));
        if (errors.stream().anyMatch(error -> error.contains(TIMEOUT))) {
            faults.accept("a hang: " + errors);
        } else if (errors.isEmpty() == withMistake) {
            faults.accept(withMistake ? "no error" : errors.toString());
        }
    }

    private static void noting(List<String> errors, Runnable action) {
        try {
            action.run();
        } catch (TuttiException e) {
            errors.add(e.toString());
        }
    }
}
