package dev.tutti.base.execution;

import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Options;

/** An algorithm that can run some shape, and the settings to run it with. */
public record Decision(Algorithm algorithm, Options options) {}
