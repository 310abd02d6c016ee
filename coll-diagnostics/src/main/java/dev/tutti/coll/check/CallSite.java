package dev.tutti.coll.check;

import java.util.List;

/** Finds the line of the program that is calling Tutti. */
final class CallSite {
    private static final List<String> NOT_THE_PROGRAM = List.of("dev.tutti.", "mpi.", "java.", "jdk.");

    private CallSite() {}

    static String here() {
        return StackWalker.getInstance()
                .walk(frames -> frames
                        // Up to the runtime, they may be a plugin's.
                        .dropWhile(frame -> !frame.getClassName().startsWith("dev.tutti.runtime."))
                        .filter(frame -> NOT_THE_PROGRAM.stream().noneMatch(frame.getClassName()::startsWith))
                        .findFirst())
                .map(CallSite::describe)
                .orElse("an unknown line");
    }

    private static String describe(StackWalker.StackFrame frame) {
        return frame.getFileName() == null || frame.getLineNumber() < 0
                ? frame.getClassName() + "." + frame.getMethodName()
                : frame.getFileName() + ":" + frame.getLineNumber();
    }
}
