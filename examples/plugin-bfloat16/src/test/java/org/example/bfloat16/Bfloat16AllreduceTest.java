package org.example.bfloat16;

import dev.tutti.mca.Component;
import dev.tutti.testkit.CollConformance;
import java.util.Map;

class Bfloat16AllreduceTest extends CollConformance {
    @Override
    protected Component component() {
        return new Bfloat16Allreduce();
    }

    @Override
    protected Map<String, String> parameters() {
        return Map.of("coll_bfloat16_min_size", "0");
    }

    @Override
    protected double tolerance() {
        return 0.008; // Two roundings, each of at most 1/256.
    }
}
