package dev.tutti.tools.bench;

import dev.tutti.launcher.UsageException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What to measure. The launcher checks it, and hands it to the ranks as their arguments.
 *
 * @param turns the folder of pipes from which {@link InterleavedRunner} reads its requests, or empty
 * @param html the file for a page of charts, or empty
 */
public record BenchPlan(
        List<BenchOperation> operations,
        List<Long> sizes,
        BenchData data,
        Duration warmup,
        Duration time,
        boolean csv,
        boolean details,
        boolean persistent,
        boolean mixed,
        String turns,
        String html) {
    private static final long MOST_ELEMENTS = 1L << 30;

    public void check(int ranks) {
        JavaPrimitive type = data.type();
        if (type == JavaPrimitive.BOOLEAN) {
            throw new UsageException(
                    "--type boolean: the benchmark adds numbers. Bytes are as wide: give --type byte.");
        }
        if (!Double.isFinite(data.tolerance()) || data.tolerance() < 0) {
            throw new UsageException(
                    "--tolerance " + data.tolerance() + ": give a fraction of 0 or more, such as 0.01.");
        }
        long largestBuffer = MOST_ELEMENTS * type.datatype().size();
        for (BenchOperation operation : operations) {
            if (operation.isPairwise() && ranks < 2) {
                throw new UsageException(operation + " needs two ranks: give -n 2.");
            }
            if (persistent && !operation.isBlockingCollective()) {
                throw new UsageException("--persistent: " + operation + " is not a blocking collective.");
            }
            if (operation.isOneSided() && type.datatype().size() != Long.BYTES) {
                throw new UsageException("--type " + type + ": " + operation + " is timed on longs. Leave --type out.");
            }
            for (long size : sizesOf(operation)) {
                type.checkWholeElements("--sizes", size);
                if (size > largestBuffer / operation.stride() / operation.mostBlocks(ranks)) {
                    throw new UsageException("--sizes " + size + ": " + operation + " would need a buffer of more than "
                            + (largestBuffer >> 30) + " GiB.");
                }
            }
        }
    }

    List<Long> sizesOf(BenchOperation operation) {
        return switch (operation) {
            case BARRIER, DUP -> List.of(0L);
            case FETCH_AND_OP -> List.of(8L);
            default -> sizes;
        };
    }

    public List<String> toArguments() {
        return List.of(
                operations.stream().map(BenchOperation::name).collect(Collectors.joining(",")),
                sizes.stream().map(String::valueOf).collect(Collectors.joining(",")),
                data.memory().name(),
                warmup.toString(),
                time.toString(),
                Boolean.toString(csv),
                Boolean.toString(details),
                Boolean.toString(persistent),
                Boolean.toString(mixed),
                turns,
                html,
                data.type().name(),
                Double.toString(data.tolerance()));
    }

    static BenchPlan fromArguments(String[] arguments) {
        return new BenchPlan(
                Stream.of(arguments[0].split(",")).map(BenchOperation::valueOf).toList(),
                Stream.of(arguments[1].split(",")).map(Long::valueOf).toList(),
                new BenchData(
                        JavaPrimitive.valueOf(arguments[11]),
                        BufferKind.valueOf(arguments[2]),
                        Double.parseDouble(arguments[12])),
                Duration.parse(arguments[3]),
                Duration.parse(arguments[4]),
                Boolean.parseBoolean(arguments[5]),
                Boolean.parseBoolean(arguments[6]),
                Boolean.parseBoolean(arguments[7]),
                Boolean.parseBoolean(arguments[8]),
                arguments[9],
                arguments[10]);
    }
}
