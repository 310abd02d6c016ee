package dev.tutti.tools.picture;

/** Shows on standard error how much of a long job is done. */
public final class ProgressBar {
    private static final int WIDTH = 30;

    private ProgressBar() {}

    public static void show(int done, int all) {
        int filled = WIDTH * done / all;
        System.err.print("\r[" + "#".repeat(filled) + " ".repeat(WIDTH - filled) + "] " + done + "/" + all
                + (done == all ? "\n" : ""));
    }
}
