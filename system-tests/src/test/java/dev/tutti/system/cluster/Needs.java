package dev.tutti.system.cluster;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.tutti.system.Command;
import dev.tutti.system.Result;

/** What cluster tests need of the machine. Without it they are skipped and say why; under {@code .ci/run} they fail. */
public final class Needs {
    /** Daemons and {@code ip} are in folders that only root's PATH is sure to have. */
    static final String PATH = System.getenv("PATH") + ":/usr/sbin:/sbin";

    private Needs() {}

    public static void program(String name, String debianPackage) {
        if (Command.of("sh", "-c", "command -v \"$0\"", name)
                        .env("PATH", PATH)
                        .run()
                        .status()
                != 0) {
            lacking(name + ", from the package " + debianPackage);
        }
    }

    static void namespaces() {
        program("unshare", "util-linux");
        program("ip", "iproute2");
        Result trial = Command.of("unshare", "--net", "--uts", "--pid", "--fork", "--mount-proc", "true")
                .run();
        if (trial.status() != 0) {
            lacking("root, to make network namespaces (" + trial.err().strip() + ")");
        }
    }

    private static void lacking(String what) {
        String message = "The cluster tests need " + what + ".";
        if (Boolean.getBoolean("clusters.required")) {
            fail(message);
        }
        // Maven counts skipped tests, but does not show the reason.
        System.err.println("Skipped: " + message);
        abort(message);
    }
}
