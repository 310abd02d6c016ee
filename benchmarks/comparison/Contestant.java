import java.io.BufferedReader;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One library's running job. Its ranks sleep on pipes between orders: see {@code Turns} in the launcher. */
final class Contestant implements AutoCloseable {
    private static final long PATIENCE_SECONDS = 300;

    final String label;
    final Path pipes;
    private final List<RandomAccessFile> orders = new ArrayList<>();
    private final List<Process> processes = new ArrayList<>();

    Contestant(String label, int ranks, Path pipes) throws IOException, InterruptedException {
        this.label = label;
        this.pipes = pipes;
        for (int rank = 0; rank < ranks; rank++) {
            Path pipe = pipes.resolve(Integer.toString(rank));
            Workshop.run("mkfifo", pipe);
            // Opened for reading too, a pipe does not wait for its other end.
            orders.add(new RandomAccessFile(pipe.toFile(), "rw"));
        }
    }

    /** The first process to be started is the one that answers. */
    void start(ProcessBuilder command) throws IOException {
        Process process = command.start();
        process.getOutputStream().close();
        processes.add(process);
    }

    /** Returns the nanoseconds that the job answers. */
    double order(String verb, Cell cell, int millis) throws IOException {
        for (RandomAccessFile pipe : orders) {
            pipe.writeBytes(verb + " " + cell.subject() + " " + cell.bytes() + " " + millis + "\n");
        }
        return awaitAnswer(cell.toString());
    }

    double awaitAnswer(String task) throws IOException {
        CompletableFuture<Void> alarm = new CompletableFuture<Void>().orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS);
        alarm.exceptionally(_ -> {
            kill();
            return null;
        });
        try {
            BufferedReader answers = processes.getFirst().inputReader();
            for (String line = answers.readLine(); line != null; line = answers.readLine()) {
                if (line.startsWith("done ")) {
                    return Double.parseDouble(line.substring("done ".length()));
                }
                System.err.println(label + ": " + line);
            }
            throw new IllegalStateException(label + (alarm.isDone() ? " hung at " : " failed at ") + task + ".");
        } finally {
            alarm.complete(null);
        }
    }

    @Override
    public void close() throws IOException, InterruptedException {
        for (RandomAccessFile pipe : orders) {
            pipe.close();
        }
        for (Process process : processes) {
            if (!process.waitFor(5, TimeUnit.SECONDS)) {
                kill();
            }
        }
    }

    private void kill() {
        processes.forEach(Workshop::kill);
    }
}
