package dev.tutti.coll.check;

import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.stream.Stream;

/** Finds the line of the program that is calling Tutti. */
final class CallSite {
    private static final List<String> TUTTI = List.of("dev.tutti.", "mpi.");
    private static final List<String> JDK = List.of("java.", "jdk.");

    private CallSite() {}

    static String here() {
        return StackWalker.getInstance()
                .walk(frames ->
                        fromRuntime(frames).dropWhile(CallSite::isLibrary).findFirst())
                .map(CallSite::describe)
                .orElse("an unknown line");
    }

    // Skips the frames above the runtime's, which may be a plugin's and must not pass for the program's.
    private static Stream<StackFrame> fromRuntime(Stream<StackFrame> frames) {
        return frames.dropWhile(frame -> !frame.getClassName().startsWith("dev.tutti.runtime."));
    }

    private static boolean isLibrary(StackFrame frame) {
        return isIn(TUTTI, frame) || isIn(JDK, frame);
    }

    private static boolean isIn(List<String> packages, StackFrame frame) {
        return packages.stream().anyMatch(frame.getClassName()::startsWith);
    }

    private static String describe(StackFrame frame) {
        return frame.getFileName() == null || frame.getLineNumber() < 0
                ? frame.getClassName() + "." + frame.getMethodName()
                : frame.getFileName() + ":" + frame.getLineNumber();
    }
}
