package dev.tutti.runtime.job;

import dev.tutti.Tutti;
import dev.tutti.spi.JobProvider;

/** What {@link Tutti} finds by ServiceLoader. */
public final class RuntimeProvider implements JobProvider {
    /** For ServiceLoader. */
    public RuntimeProvider() {}

    @Override
    public Tutti.Builder builder() {
        return new JobBuilder();
    }
}
