package dev.tutti.launcher.job;

import dev.tutti.Application;
import dev.tutti.launcher.UsageException;
import java.io.IOException;

/** Finds, and perhaps compiles, a program that a running rank asks for. */
public interface ApplicationResolver {
    /** For the jobs of Tutti's own tools. */
    ApplicationResolver NONE = new ApplicationResolver() {
        @Override
        public AppContext resolve(Application application, AppContext parent) {
            throw new UsageException("only a job of tutti run can start other programs.");
        }
    };

    /**
     * Reads the command as the end of a launch line. The result has the parent's environment, and its class path and
     * working directory unless it names its own.
     *
     * @throws UsageException if there is no such program
     */
    AppContext resolve(Application application, AppContext parent) throws IOException;
}
