import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs whole programs in fresh jobs, library after library, and checks that their answers agree. */
final class ColdRuns {
    private static final Pattern REPORT = Pattern.compile("answer (\\S+) seconds (\\S+)");

    /** Libraries add in different orders, and one program computes in floats. */
    private static final double TOLERANCE = 1e-5;

    /** A job is one launcher, or a process for each rank. */
    private record Job(String label, List<ProcessBuilder> processes) {}

    private final Section section;
    private final int ranks;
    private final List<Way> ways;
    private final List<String> options;
    private final List<NativeJob> peers;
    private final Path classes;

    ColdRuns(Workshop workshop, Section section, int ranks, List<Way> ways, List<Peer> peers, List<String> options)
            throws IOException, InterruptedException {
        this.section = section;
        this.ranks = ranks;
        this.ways = ways;
        this.options = options;
        this.peers = NativeJob.of(workshop, peers, section, ranks, "programs/whole/whole.c").stream()
                .filter(job -> !job.label().equals(NativeJob.YIELDING_MPICH))
                .toList();
        classes = workshop.compileJava(Workshop.LIBRARY, "whole/Whole", "whole/MpiWhole");
    }

    List<Sample> run(Program program, int steps, int runs) throws IOException, InterruptedException {
        Cell cell = program.cell(steps);
        List<Sample> samples = new ArrayList<>();
        String firstLabel = null;
        double firstAnswer = 0;
        for (int run = 0; run < runs; run++) {
            System.err.println(section + ": " + cell + ", run " + (run + 1) + "/" + runs);
            List<Job> jobs = jobs(program, steps);
            for (Job job : run % 2 == 0 ? jobs : jobs.reversed()) {
                String output = Workshop.runTogether(job.processes);
                Matcher report = REPORT.matcher(output);
                if (!report.find()) {
                    throw new IllegalStateException(job.label + " gave no answer to " + cell + ": " + output);
                }
                double answer = Double.parseDouble(report.group(1));
                if (firstLabel == null) {
                    firstLabel = job.label;
                    firstAnswer = answer;
                }
                // Negated, so that NaN disagrees.
                if (!(Math.abs(answer - firstAnswer) <= TOLERANCE * Math.abs(firstAnswer))) {
                    throw new IllegalStateException("%s: %s answers %s, but %s answered %s."
                            .formatted(cell, job.label, answer, firstLabel, firstAnswer));
                }
                samples.add(new Sample(
                        job.label, cell, run, Sample.MICROSECONDS, Double.parseDouble(report.group(2)) * 1e6));
            }
        }
        return samples;
    }

    private List<Job> jobs(Program program, int steps) throws IOException {
        List<Job> jobs = new ArrayList<>();
        for (Way way : ways) {
            if (way.runs(program, section)) {
                List<?> main = List.of(way == Way.MPI ? "MpiWhole" : "Whole", program, steps);
                jobs.add(new Job(way.label, way == Way.JAVA ? plainRanks(main) : List.of(launcher(main))));
            }
        }
        // The peers run only beside one of Tutti's ways.
        if (!jobs.isEmpty()) {
            peers.forEach(peer -> jobs.add(new Job(peer.label(), List.of(peer.command(program, steps)))));
        }
        return jobs;
    }

    private ProcessBuilder launcher(List<?> main) {
        return Workshop.command(
                Workshop.TUTTI, "run", "-n", ranks, section.tuttiOptions(), options, "-cp", classes, main);
    }

    private List<ProcessBuilder> plainRanks(List<?> main) throws IOException {
        Map<String, String> job;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            job = Map.of(
                    "TUTTI_SIZE", Integer.toString(ranks),
                    "TUTTI_RENDEZVOUS", "127.0.0.1:" + free.getLocalPort(),
                    "TUTTI_SECRET", UUID.randomUUID().toString());
        }
        List<ProcessBuilder> processes = new ArrayList<>();
        for (int rank = 0; rank < ranks; rank++) {
            processes.add(
                    Workshop.command(Workshop.JDK.resolve("java"), "-cp", classes + ":" + Workshop.LIBRARY, main));
            processes.getLast().environment().putAll(job);
            processes.getLast().environment().put("TUTTI_RANK", Integer.toString(rank));
        }
        return processes;
    }
}
