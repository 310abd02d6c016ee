package dev.tutti.system.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.AttachingConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.request.ClassPrepareRequest;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Tutti;
import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import dev.tutti.system.Running;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
@Timeout(120)
class DebugRankIT {
    /** Longer than the job's limits. */
    private static final long HOLD_MILLIS = 1_500;

    @TempDir
    Path temporary;

    static final class Sum {
        public static void main(String[] arguments) {
            try (Job job = Tutti.join()) {
                job.world().barrier();
                System.out.println("sum " + job.world().allreduce(share(), Op.SUM));
            }
        }

        static int share() {
            return 21;
        }
    }

    @Test
    void aRankThatIsHeldBeforeItJoinsAndAtABreakpointDoesNotEndTheJob() throws Exception {
        try (Running job = start(2, 1)) {
            String port = awaitPort(job);
            Thread.sleep(HOLD_MILLIS);
            VirtualMachine rank = attach(port);
            runToBreakpoint(rank);
            Thread.sleep(HOLD_MILLIS);
            rank.dispose();

            Result result = job.await().succeeded();
            assertThat(result.lines()).filteredOn("sum 42"::equals).hasSize(2);
            assertThat(result.err()).startsWith("tutti: rank 1 waits for a debugger at 127.0.0.1:" + port + "\n");
        }
    }

    @Test
    void aWaitingRankDiesWithAKilledLauncher() throws Exception {
        try (Running job = start(1, 0)) {
            awaitPort(job);
            List<ProcessHandle> processes = job.handle().children().toList();
            try {
                job.handle().destroyForcibly();
                // A zombie, which a container may never reap, has no command.
                while (temporary.toFile().list().length > 0
                        || processes.stream()
                                .anyMatch(process -> process.info().command().isPresent())) {
                    TimeUnit.MILLISECONDS.sleep(20);
                }
                assertThat(processes).isNotEmpty();
            } finally {
                processes.forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    private Running start(int ranks, int debugged) {
        return Command.tutti(
                        "run",
                        "-n",
                        ranks,
                        "--debug-rank",
                        debugged,
                        "-cp",
                        Checkout.ROOT.resolve("system-tests/target/test-classes"),
                        Sum.class.getName())
                .env("TUTTI_MCA_job_silence_limit", "1s")
                .env("TUTTI_MCA_job_timeout", "1s")
                .env("TMPDIR", temporary)
                .start();
    }

    private static String awaitPort(Running job) {
        return job.awaitOutput(out -> out.contains("\n")).replaceFirst("(?s)Listening.*?: (\\d+).*", "$1");
    }

    private static VirtualMachine attach(String port) throws Exception {
        AttachingConnector connector = Bootstrap.virtualMachineManager().attachingConnectors().stream()
                .filter(each -> each.name().equals("com.sun.jdi.SocketAttach"))
                .findFirst()
                .orElseThrow();
        var arguments = connector.defaultArguments();
        arguments.get("hostname").setValue("127.0.0.1");
        arguments.get("port").setValue(port);
        return connector.attach(arguments);
    }

    /** Returns with all of the rank's threads suspended. */
    private static void runToBreakpoint(VirtualMachine rank) throws InterruptedException {
        ClassPrepareRequest loading = rank.eventRequestManager().createClassPrepareRequest();
        loading.addClassFilter(Sum.class.getName());
        loading.enable();
        while (true) {
            EventSet events = rank.eventQueue().remove();
            for (Event event : events) {
                if (event instanceof BreakpointEvent) {
                    return;
                } else if (event instanceof ClassPrepareEvent loaded) {
                    var location = loaded.referenceType()
                            .methodsByName("share")
                            .getFirst()
                            .location();
                    rank.eventRequestManager().createBreakpointRequest(location).enable();
                }
            }
            events.resume();
        }
    }
}
