import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The sections whose figures need a fresh job each. */
record Trials(Workshop workshop, int ranks, int rounds, int millis) {
    /** The columns of {@code tutti bench --details}, from the fourth on. */
    static final List<String> CALL_UNITS = List.of(Sample.MICROSECONDS, "p99 us", "first 1000 ms", "allocated B");

    static final String BLOCKING = "blocking";
    static final String STARTED = "non-blocking";
    static final List<String> FORMS = List.of(BLOCKING, "persistent");
    static final Cell SLEEP = new Cell("sleep", 0);
    static final Cell COMPUTE = new Cell("compute", 0);
    static final Cell HELLO = new Cell("hello world", 0);
    static final Cell WAITING = new Cell("waiting", 0);
    static final List<Cell> BUFFERS =
            List.of(new Cell("shared memory", 0), new Cell("native memory", 0), new Cell("heap", 0));

    private static final String TUTTI = Variant.HEAP.label;

    /** Five seconds, with turns of the default length. */
    private static final double TURNS_OF_WAITING = 312.5;

    List<Sample> calls(List<String> collectives) throws IOException, InterruptedException {
        List<Sample> samples = new ArrayList<>();
        for (String name :
                collectives.stream().filter(name -> !name.equals("pingpong")).toList()) {
            for (String form : FORMS) {
                System.err.println("calls: " + form + " " + name);
                String[] row = Workshop.run(
                                List.of(
                                        Workshop.TUTTI,
                                        "bench",
                                        "-n",
                                        ranks,
                                        name,
                                        "--sizes=1KiB",
                                        "--csv",
                                        "--details"),
                                List.of("--warmup=" + 30 * millis + "ms", "--time=" + 30 * millis + "ms"),
                                form.equals("persistent") ? List.of("--persistent") : List.of())
                        .lines()
                        .toList()
                        .getLast()
                        .split(",");
                Cell cell = new Cell(name, Long.parseLong(row[2]));
                for (int i = 0; i < CALL_UNITS.size(); i++) {
                    samples.add(new Sample(form, cell, 0, CALL_UNITS.get(i), Double.parseDouble(row[3 + i])));
                }
            }
        }
        return samples;
    }

    List<Sample> startup(Peer peer) throws IOException, InterruptedException {
        Path classes = workshop.compileJava(Workshop.LIBRARY, "Hello");
        ProcessBuilder ours = Workshop.command(Workshop.TUTTI, "run", "-n", ranks, "-cp", classes, "Hello");
        ProcessBuilder theirs = NativeJob.of(workshop, List.of(peer), Section.STARTUP, ranks, "programs/hello.c")
                .getFirst()
                .command();
        microsOf(ours);
        microsOf(theirs);
        List<Sample> samples = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            samples.add(new Sample(TUTTI, HELLO, round, Sample.MICROSECONDS, microsOf(ours)));
            samples.add(new Sample(peer.label, HELLO, round, Sample.MICROSECONDS, microsOf(theirs)));
        }
        return samples;
    }

    List<Sample> overlap(List<String> options) throws IOException, InterruptedException {
        Path classes = workshop.compileJava(Workshop.LIBRARY, "Overlap");
        List<Sample> samples = new ArrayList<>();
        for (Cell cell : List.of(SLEEP, COMPUTE)) {
            System.err.println("overlap: " + cell);
            // Only a rank on each core leaves none free.
            int size = cell.equals(COMPUTE) ? Math.max(ranks, Machine.CORES) : ranks;
            List<String> lines = Workshop.run(
                            List.of(Workshop.TUTTI, "run", "-n", size),
                            options,
                            List.of("-cp", classes, "Overlap", cell.subject(), rounds * millis))
                    .lines()
                    .toList();
            for (int round = 0; round < lines.size(); round++) {
                String[] nanos = lines.get(round).split(" ");
                samples.add(new Sample(BLOCKING, cell, round, Sample.MICROSECONDS, Double.parseDouble(nanos[0]) / 1e3));
                samples.add(new Sample(STARTED, cell, round, Sample.MICROSECONDS, Double.parseDouble(nanos[1]) / 1e3));
            }
        }
        return samples;
    }

    List<Sample> resources() throws IOException, InterruptedException {
        String[] bytes = Workshop.run(
                        List.of(Workshop.TUTTI, "run", "-n", ranks, "-J-XX:NativeMemoryTracking=summary"),
                        List.of("-cp", workshop.compileJava(Workshop.LIBRARY, "Footprint"), "Footprint"))
                .strip()
                .split(" ");
        List<Sample> samples = new ArrayList<>();
        for (int i = 0; i < BUFFERS.size(); i++) {
            samples.add(new Sample(TUTTI, BUFFERS.get(i), 0, "MiB", Double.parseDouble(bytes[i]) / (1 << 20)));
        }
        Path idle = workshop.compileJava(Workshop.LIBRARY, "Idle");
        String percent = Workshop.run(
                Workshop.TUTTI, "run", "-n", 2, "-cp", idle, "Idle", Math.round(TURNS_OF_WAITING * millis));
        samples.add(new Sample(TUTTI, WAITING, 0, "%", Double.parseDouble(percent)));
        return samples;
    }

    private double microsOf(ProcessBuilder command) throws IOException, InterruptedException {
        long start = System.nanoTime();
        String output = Workshop.runTogether(List.of(command));
        double micros = (System.nanoTime() - start) / 1e3;
        if (output.lines().filter(line -> line.startsWith("Hello")).distinct().count() != ranks) {
            throw new IllegalStateException("not every rank said hello: " + output);
        }
        return micros;
    }
}
