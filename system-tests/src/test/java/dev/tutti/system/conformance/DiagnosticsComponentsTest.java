package dev.tutti.system.conformance;

import dev.tutti.Collective.Kind;
import dev.tutti.testkit.Conformance;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A correct program gives the same results, and no complaint, with check and trace on. */
class DiagnosticsComponentsTest {
    @TempDir
    Path folder;

    @Test
    void randomCasesOfEveryCollectiveConform() {
        for (Kind kind : Kind.values()) {
            checked().sample(kind, 3, 6);
        }
    }

    @Test
    void manyCallsInFlightConformOnEveryKindOfCommunicator() throws Throwable {
        checked()
                .set("coll_trace_file", folder.resolve("run.json").toString())
                .tests()
                .getLast()
                .getExecutable()
                .execute();
    }

    private static Conformance checked() {
        return Conformance.ofStack().set("coll_check_enable", "true").seed(9);
    }
}
