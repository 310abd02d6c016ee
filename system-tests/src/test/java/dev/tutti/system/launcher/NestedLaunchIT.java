package dev.tutti.system.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Job;
import dev.tutti.Tutti;
import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class NestedLaunchIT {
    private static final Path CLASSES = Checkout.ROOT.resolve("system-tests/target/test-classes");

    /** Rank 0 starts a job of its own. */
    static final class Outer {
        public static void main(String[] arguments) throws Exception {
            try (Job job = Tutti.join()) {
                if (job.world().rank() == 0) {
                    ProcessBuilder inner = new ProcessBuilder(
                            "tutti",
                            "run",
                            "-n",
                            "1",
                            "-cp",
                            System.getenv("CLASSES"),
                            Inner.class.getName(),
                            System.getenv("TUTTI_SECRET"));
                    inner.environment().put("TUTTI_MCA_job_yield", "3ms");
                    System.out.println("status " + inner.inheritIO().start().waitFor());
                }
                job.world().barrier();
            }
        }
    }

    static final class Inner {
        public static void main(String[] arguments) throws Exception {
            try (Job job = Tutti.join()) {
                System.out.println("size " + job.world().size() + ", arguments " + arguments.length);
                System.out.println("same secret " + arguments[0].equals(System.getenv("TUTTI_SECRET")));
                for (String name : List.of("job_warn_after", "job_spin", "job_yield", "job_timeout")) {
                    System.out.println(name + " " + System.getenv("TUTTI_MCA_" + name) + " "
                            + System.getenv("TUTTI_SETTINGS").contains(name));
                }
                System.out.println(System.getenv("DATA") + " on " + StartupIT.Probe.allowedProcessors());
            }
        }
    }

    @Test
    void anInnerJobHasTheUsersSettingsAndNoneOfTheOuterJobs() throws Exception {
        Result result = Command.shell("""
                        export TUTTI_MCA_job_spin=1us
                        tutti run -n 2 --api mpj --bind-to core --mca job_warn_after 77s -x DATA=kept -cp "$CLASSES" \\
                            -x PRTE_MCA_rmaps_default_mapping_policy=core \\
                            -x TUTTI_MCA_job_spin=2us -x TUTTI_MCA_job_yield=2ms -x TUTTI_MCA_job_timeout=99s "$OUTER"
                        """)
                .cached()
                .env("CLASSES", CLASSES)
                .env("OUTER", Outer.class.getName())
                .run();
        assertThat(result.succeeded().lines())
                .containsExactly(
                        "size 1, arguments 1",
                        "same secret false",
                        "job_warn_after null false",
                        "job_spin 1us true",
                        "job_yield 3ms true",
                        "job_timeout null false",
                        "kept on " + StartupIT.Probe.allowedProcessors(),
                        "status 0");
    }
}
