/** One raw figure, and one row of a results file. */
record Sample(String library, Cell cell, int round, String unit, double value) {
    static final String HEADER = "library,subject,bytes,round,unit,value";
    static final String MICROSECONDS = "us";

    static Sample parse(String row) {
        String[] fields = row.strip().split(",", -1);
        if (fields.length != 6) {
            throw new IllegalArgumentException("expected " + HEADER);
        }
        return new Sample(
                fields[0],
                new Cell(fields[1], Long.parseLong(fields[2])),
                Integer.parseInt(fields[3]),
                fields[4],
                Double.parseDouble(fields[5]));
    }

    String row() {
        return String.join(",", library, cell.subject(), "" + cell.bytes(), "" + round, unit, "" + (float) value);
    }
}
