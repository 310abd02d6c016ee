import dev.tutti.mca.text.Units;
import java.util.List;

/** What a figure is of: usually a collective, at a size of one rank's block. */
record Cell(String subject, long bytes) {
    static List<Cell> matrix(List<String> collectives, List<Long> sizes) {
        return collectives.stream()
                .flatMap(name -> sizesOf(name, sizes).stream().map(bytes -> new Cell(name, bytes)))
                .toList();
    }

    private static List<Long> sizesOf(String collective, List<Long> sizes) {
        return switch (collective) {
            case "barrier", "dup" -> List.of(0L);
            case "fetch_and_op" -> List.of(8L);
            default -> sizes;
        };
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
