package org.example.slowlog;

import dev.tutti.mca.Component;
import dev.tutti.testkit.CollConformance;

class SlowLogTest extends CollConformance {
    @Override
    protected Component component() {
        return new SlowLog();
    }
}
