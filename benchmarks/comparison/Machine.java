import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;

/** Says where figures were measured. */
final class Machine {
    static final int CORES = Runtime.getRuntime().availableProcessors();

    private Machine() {}

    static String describe(int ranks, Collection<String> versions) throws IOException {
        String processors = Files.readString(Path.of("/proc/cpuinfo"));
        String model = processors
                .lines()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse(System.getProperty("os.arch"));
        return "%d ranks on %d %scores (%s); Linux %s; Java %s%s."
                .formatted(
                        ranks,
                        CORES,
                        processors.contains(" hypervisor") ? "virtual " : "",
                        model,
                        System.getProperty("os.version").replaceFirst("^(\\d+\\.\\d+).*", "$1"),
                        System.getProperty("java.version"),
                        versions.isEmpty() ? "" : "; " + String.join("; ", versions));
    }
}
