package dev.tutti.spi;

import dev.tutti.Tutti;

/** How the API finds the runtime. Not for programs or plugins. */
public interface JobProvider {
    /** Returns a new builder. */
    Tutti.Builder builder();
}
