import dev.tutti.mca.Units;
import java.util.List;

/** What a figure is of: usually a collective, at a size of one rank's block. */
record Cell(String subject, long bytes) {
    static List<Cell> matrix(List<String> collectives, List<Long> sizes) {
        return collectives.stream()
                .flatMap(name -> (name.equals("barrier")
                                ? List.of(0L)
                                : name.equals("fetch_and_op") ? List.of(8L) : sizes)
                        .stream().map(bytes -> new Cell(name, bytes)))
                .toList();
    }

    String size() {
        return bytes == 0
                ? ""
                : Units.formatBytes(bytes)
                        .replaceFirst("^(\\d+)(.iB)?B?$", "$1 $2")
                        .replaceFirst(" $", " B");
    }

    @Override
    public String toString() {
        return (subject + " " + size()).strip();
    }
}
