package dev.tutti.system.rdma;

import static org.junit.platform.engine.discovery.ClassNameFilter.includeClassNamePatterns;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClasspathRoots;

import java.nio.file.Path;
import java.util.Set;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs the classes named {@code *OnDevice}, which need an RDMA device, and prints a line for each test. An argument is a
 * regular expression that picks some by class or method. Anything but success, a skip too, makes the status 1.
 */
public final class DeviceTests implements TestExecutionListener {
    static final String PASSED = "passed ";
    static final String FAILED = "FAILED ";

    private long started;
    private boolean failed;

    private DeviceTests() {}

    public static void main(String[] arguments) throws Exception {
        String wanted = ".*(" + String.join("|", arguments) + ").*";
        Path classes = Path.of(DeviceTests.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        PostDiscoveryFilter picked =
                test -> FilterResult.includedIf(test.getUniqueId().toString().matches(wanted));
        DeviceTests listener = new DeviceTests();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(selectClasspathRoots(Set.of(classes)))
                                .filters(
                                        includeClassNamePatterns(".*OnDevice"),
                                        EngineFilter.includeEngines("junit-jupiter"),
                                        picked)
                                .configurationParameter("junit.jupiter.execution.timeout.default", "240 s")
                                .configurationParameter(
                                        "junit.jupiter.execution.timeout.thread.mode.default", "SEPARATE_THREAD")
                                .build(),
                        listener);
        System.exit(listener.failed ? 1 : 0);
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        started = System.nanoTime();
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        failed = true;
        System.out.println(FAILED + name(test) + " was skipped: " + reason);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
            failed = true;
            System.out.println(FAILED + name(test));
            result.getThrowable().ifPresent(cause -> cause.printStackTrace(System.out));
        } else if (test.isTest()) {
            System.out.println(PASSED + name(test) + ", " + (System.nanoTime() - started) / 1_000_000 + " ms");
        }
    }

    private static String name(TestIdentifier test) {
        String owner = test.getUniqueId().replaceAll(".*\\[class:[^]]*\\.(\\w+)].*", "$1");
        return owner + "." + test.getLegacyReportingName();
    }
}
