package dev.tutti.runtime.status;

import java.util.List;

/** Finds where the program called Tutti. */
final class SourceLines {
    /** Every call that waits passes through one of these. A plugin's frames lie above them. */
    private static final List<String> ENTRIES = List.of(
            "dev.tutti.runtime.communicator.",
            "dev.tutti.runtime.pointtopoint.",
            "dev.tutti.runtime.request.",
            "dev.tutti.runtime.window.");

    private static final List<String> LIBRARY = List.of("dev.tutti.runtime.", "mpi.");

    private SourceLines() {}

    /** Returns the frame as a stack trace shows it, or nothing if the program has none. */
    static String of(StackTraceElement[] stack) {
        int entry = stack.length - 1;
        while (entry > 0 && !isIn(ENTRIES, stack[entry])) {
            entry--;
        }
        for (int i = Math.max(entry, 0); i < stack.length; i++) {
            StackTraceElement frame = stack[i];
            boolean api = frame.getClassName().matches("dev\\.tutti\\.[^.]+");
            if (!api && !isIn(LIBRARY, frame) && !OtherCallers.isJdk(frame) && frame.getFileName() != null) {
                return frame.getClassName() + "." + frame.getMethodName() + "(" + frame.getFileName() + ":"
                        + frame.getLineNumber() + ")";
            }
        }
        return "";
    }

    private static boolean isIn(List<String> packages, StackTraceElement frame) {
        return packages.stream().anyMatch(frame.getClassName()::startsWith);
    }
}
