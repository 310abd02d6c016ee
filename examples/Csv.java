import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Reads a table of numbers for the examples beside it. Cells lie between tabs, semicolons, bars,
 * commas or spaces. Titles and headers, empty rows, comments and trailing separators are passed
 * over.
 */
final class Csv {
    /** An empty row, or a comment, which a spreadsheet's #REF! is not. */
    private static final Pattern NO_ROW = Pattern.compile("[\\s,;|\"]*|\"?#(?!N/A|[A-Z/0]+[!?]).*");

    /** A cell that no header has: it starts like a number, or stands for a missing one. */
    private static final Pattern VALUE =
            Pattern.compile("(?iU)\\W*(\\d[\\d\\We]*|nan?|n/a|null|inf(inity)?)|#\\S+[!?]");

    /** A comma that cannot separate thousands, as that in 1,234 could. */
    private static final Pattern DECIMAL_COMMA =
            Pattern.compile("[-+]?(?![1-9]\\d{0,2},\\d{3}$)\\d*,\\d+([eE].*)?");

    private record Row(String place, List<String> cells) {}

    private Csv() {}

    /**
     * Returns the rows, which are equally long, or throws an {@link IllegalArgumentException} that
     * names the line.
     */
    static double[][] read(Path file) {
        List<Row> all = rows(file);
        List<Row> rows =
                all.stream()
                        .dropWhile(row -> row.cells.stream().noneMatch(VALUE.asMatchPredicate()))
                        .toList();
        require(!rows.isEmpty(), "%s has no rows of numbers", file);
        int headers = all.size() - rows.size();
        List<String> first = rows.getFirst().cells;
        require(
                headers > 0
                        || first.size() < 4
                        || !IntStream.range(0, first.size())
                                .allMatch(i -> first.get(i).equals("" + i)),
                "%s may be a header that numbers the columns. Delete it, or put a line of names above it",
                rows.getFirst().place);
        List<String> names = headers > 0 ? all.get(headers - 1).cells : first;
        require(
                names.size() <= first.size(),
                "%s has %d numbers, but the header has %d names",
                rows.getFirst().place,
                first.size(),
                names.size());
        // R and pandas save the rows' names in a first column that has no name itself.
        int skipped = names.getFirst().isEmpty() && headers > 0 ? 1 : 0;
        boolean decimalComma =
                rows.stream()
                        .flatMap(row -> row.cells.stream())
                        .anyMatch(
                                cell ->
                                        cell.contains(",")
                                                && DECIMAL_COMMA.matcher(cell).matches());
        List<double[]> table = new ArrayList<>();
        for (Row row : rows) {
            table.add(
                    row.cells.stream()
                            .skip(skipped)
                            .mapToDouble(cell -> number(cell, decimalComma, row.place))
                            .toArray());
            require(
                    row.cells.size() == first.size(),
                    "%s has %d numbers, but the first row has %d",
                    row.place,
                    row.cells.size(),
                    first.size());
        }
        return table.toArray(double[][]::new);
    }

    private static List<Row> rows(Path file) {
        List<String> lines = lines(file);
        int[] kept =
                IntStream.range(0, lines.size())
                        .filter(n -> !NO_ROW.matcher(lines.get(n)).matches())
                        .toArray();
        // A title or a header may hold any character, so a row from the middle says what separates
        // the cells.
        String sample = kept.length == 0 ? "" : lines.get(kept[kept.length / 2]).strip();
        String separator =
                sample.contains(";")
                        ? ";"
                        : sample.contains("|")
                                ? "\\|"
                                : sample.matches(".*[^,]\t.*")
                                        ? "\t"
                                        : sample.contains(",")
                                                ? ","
                                                : sample.contains(" ") ? "(?<=\\S) +" : "[\t;,]";
        Pattern outsideQuotes = Pattern.compile(separator + "(?=(?:[^\"]*+\"[^\"]*+\")*+[^\"]*+$)");
        Pattern anywhere = Pattern.compile(separator);
        List<Row> rows = new ArrayList<>();
        for (int n : kept) {
            String line = lines.get(n).stripTrailing();
            List<String> cells = new ArrayList<>();
            for (String cell : (line.contains("\"") ? outsideQuotes : anywhere).split(line, 0)) {
                cells.add(cell.replace("\"", "").strip());
            }
            while (cells.size() > 1 && cells.getLast().isEmpty()) {
                cells.removeLast();
            }
            rows.add(new Row(file + ", line " + (n + 1), cells));
        }
        return rows;
    }

    private static List<String> lines(Path file) {
        try {
            return Files.readString(file).replace("\uFEFF", "").lines().toList();
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException(file + ": no such file", e);
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException(
                    file + " is not UTF-8 text. Save it as CSV in UTF-8", e);
        } catch (IOException e) {
            throw new IllegalArgumentException(file + " cannot be read: " + e, e);
        }
    }

    private static double number(String cell, boolean decimalComma, String place) {
        require(
                !cell.contains(decimalComma ? "." : ","),
                "%s: '%.40s' may or may not have a separator of thousands. Save the numbers without those, and with one kind of decimal mark",
                place,
                cell);
        try {
            double value = new BigDecimal(cell.replace(',', '.')).doubleValue();
            require(
                    Math.abs(value) <= 1e100,
                    "%s: %s is beyond 1e100, too large to square and sum",
                    place,
                    cell);
            return value;
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(
                    "%s: '%.40s' is not a number".formatted(place, cell), e);
        }
    }

    private static void require(boolean condition, String problem, Object... details) {
        if (!condition) {
            throw new IllegalArgumentException(problem.formatted(details));
        }
    }
}
