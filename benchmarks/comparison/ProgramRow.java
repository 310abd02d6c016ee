import java.util.List;
import java.util.stream.Stream;

/** One whole program, run in one way, and its time over the faster peer's. */
record ProgramRow(Way way, Cell cell, double ratio) {
    static List<ProgramRow> of(Results results) {
        return Stream.of(Way.values())
                .flatMap(way -> results.cells().stream()
                        .filter(cell -> results.values(way.label, cell, Sample.MICROSECONDS).length > 0)
                        .map(cell -> new ProgramRow(way, cell, results.ratio(way.label, cell))))
                .toList();
    }

    String name() {
        return cell + way.suffix;
    }
}
