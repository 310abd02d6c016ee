package dev.tutti.runtime.status;

import java.util.List;

/** The other domains of a rank whose job has grown, as the {@link StallWatch} of one sees them. */
public interface OtherDomains {
    /** Returns how many of their engines, with those of ranks that are threads beside it, will not call the program. */
    int quiet();

    List<StallWatch> watches();
}
