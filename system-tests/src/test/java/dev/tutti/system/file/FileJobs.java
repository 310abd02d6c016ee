package dev.tutti.system.file;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tutti.FileFailedException;
import dev.tutti.FileFailedException.Reason;
import dev.tutti.Tutti;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests of files share. */
final class FileJobs {
    private FileJobs() {}

    /** A wait that would never end fails the test with what it waited for. */
    static Tutti.Builder job() {
        return Tutti.builder().set("job_timeout", "60s");
    }

    static void fails(Reason reason, String text, ThrowingCallable call) {
        assertThatExceptionOfType(FileFailedException.class)
                .isThrownBy(call)
                .withMessageContaining(text)
                .extracting(FileFailedException::reason)
                .isEqualTo(reason);
    }

    static List<String> names(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }
}
