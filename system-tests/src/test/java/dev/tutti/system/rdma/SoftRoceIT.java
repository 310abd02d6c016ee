package dev.tutti.system.rdma;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import dev.tutti.tools.Needs;
import dev.tutti.tools.Tool;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the classes named {@code *OnDevice} on Soft-RoCE, in one boot and one JVM. */
@Needs(Tool.SOFT_ROCE)
@Tag("slow")
class SoftRoceIT {
    private static final Path SCRIPT = Checkout.ROOT.resolve("transport-verbs/with-soft-roce");

    @Test
    @Timeout(value = 16, unit = TimeUnit.MINUTES)
    void everyTestThatNeedsADevicePassesOnSoftRoce(@TempDir Path folder) {
        Path cache = folder.resolve("classes.aot");
        String classPath = asJars(folder);
        // Loading a class is very slow under emulation, so a trial on this machine stores them. Without a device, its
        // tests fail early.
        java(List.of(), "-XX:AOTCacheOutput=" + cache, classPath, "JobsOnDevice", "conforms")
                .run();
        assertThat(cache).exists();

        // Root would be exempt from the limit of locked memory.
        Result guest = java(List.of(SCRIPT, "setpriv", "--bounding-set=-ipc_lock"), "-XX:AOTCache=" + cache, classPath)
                .timeout(Duration.ofSeconds(930))
                .run()
                .succeeded();

        System.out.print(guest.out());
        assertThat(guest.lines()).anyMatch(line -> line.startsWith(DeviceTests.PASSED));
    }

    private static Command java(List<Object> before, String option, String classPath, String... tests) {
        List<Object> words = new ArrayList<>(before);
        words.addAll(List.of(Path.of(System.getProperty("java.home"), "bin/java"), "@" + Verbs.JVM_OPTIONS, option));
        words.addAll(List.of("-cp", classPath, DeviceTests.class.getName()));
        words.addAll(List.of(tests));
        return Command.of(words.toArray()).in(Path.of("").toAbsolutePath());
    }

    /** Returns the tests' class path with each folder made a jar: the JVM stores no class from a folder. */
    private static String asJars(Path folder) {
        List<String> jars = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(":", -1)) {
            if (Files.isRegularFile(Path.of(entry))) {
                jars.add(entry);
            } else if (!entry.isEmpty() && Files.isDirectory(Path.of(entry))) {
                String jar = folder.resolve(jars.size() + ".jar").toString();
                ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
                assertThat(tool.run(System.out, System.err, "-c0f", jar, "-C", entry, "."))
                        .isZero();
                jars.add(jar);
            }
        }
        return String.join(":", jars);
    }
}
