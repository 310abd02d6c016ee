package dev.tutti.coll.trace;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;

/** Keeps the traces of a process that joins several jobs, which the launch line gives one file for. */
final class EarlierTraces {
    /** How many jobs of this process have written each file. */
    private static final Map<String, Integer> JOBS = new ConcurrentHashMap<>();

    private EarlierTraces() {}

    /** Frees a file for a new job. If this process's first job has written {@code run.json}, it becomes {@code run.1.json}. */
    static void moveAside(String file) {
        int earlier = JOBS.merge(file, 1, Integer::sum) - 1;
        if (earlier > 0 && Files.isRegularFile(Path.of(file), LinkOption.NOFOLLOW_LINKS)) {
            Path kept = Path.of(TraceFile.nameWith(file, Integer.toString(earlier)));
            try {
                Files.move(Path.of(file), kept, StandardCopyOption.REPLACE_EXISTING);
            } catch (IOException e) {
                LoggerFactory.getLogger(TraceComponent.class)
                        .warn("The last job's trace is overwritten, since it cannot be renamed: {}", e.toString());
            }
        }
    }
}
