package dev.tutti.system.conformance;

import dev.tutti.base.component.BasicComponent;
import dev.tutti.base.component.InterComponent;
import dev.tutti.base.component.SelfComponent;
import dev.tutti.coll.demo.DemoComponent;
import dev.tutti.coll.tuned.TunedComponent;
import dev.tutti.testkit.Conformance;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Our own components pass the suite that plugins get; each has a seed of its own, so that they meet more cases. */
class ComponentsTest {
    @TestFactory
    @Tag("slow")
    List<DynamicTest> basicConforms() {
        return Conformance.of(new BasicComponent())
                .set("coll", "basic,inter")
                .seed(2)
                .tests();
    }

    @TestFactory
    List<DynamicTest> selfConforms() {
        return Conformance.of(new SelfComponent()).seed(3).tests();
    }

    @TestFactory
    List<DynamicTest> interConforms() {
        return Conformance.of(new InterComponent()).seed(4).tests();
    }

    @TestFactory
    @Tag("slow")
    List<DynamicTest> tunedConforms() {
        // CatalogueTest forces each algorithm, in far less time than a whole sweep of each would take.
        return Conformance.of(new TunedComponent()).set("coll", "tuned,basic,self,inter").seed(5).tests().stream()
                .filter(test -> !test.getDisplayName().contains("_algorithm="))
                .toList();
    }

    @TestFactory
    @Tag("slow")
    List<DynamicTest> demoConforms() {
        return Conformance.of(new DemoComponent())
                .set("coll_demo_priority", "100")
                .interposer(true)
                .seed(6)
                .tests();
    }

    @TestFactory
    List<DynamicTest> theDefaultStackConformsOverSharedMemory() {
        return Conformance.ofStack().set("transport", "shm").seed(7).tests();
    }

    @TestFactory
    List<DynamicTest> theDefaultStackConformsOverTcp() {
        return Conformance.ofStack().set("transport", "tcp").seed(8).tests();
    }
}
