package dev.tutti.runtime.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.Codec;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.FileFailedException;
import dev.tutti.FileFailedException.Reason;
import dev.tutti.Op;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * One collective call on a file. A rank whose step fails does not leave the call: it keeps the failure until the ranks
 * next {@linkplain #agree agree}, and there all of them throw it.
 */
final class FileCall {
    /** What a rank does by itself. */
    interface Step {
        void run() throws IOException;
    }

    /** A step with a result. */
    interface LongStep {
        long run() throws IOException;
    }

    /**
     * Where an agreement's allreduce holds what, after the caller's values. Its length is the same in every call, so
     * that ranks in different calls can be told what each of them called.
     */
    private static final int HIGHEST_CALL = 4;

    private static final int LOWEST_CALL = 5;
    private static final int FAILED_RANK = 6;

    final Communicator ranks;
    final Path path;
    final FileErrors errors;
    private final String description;
    private final int hash;
    private @Nullable FileFailedException failure;

    /** The description names the call, and those of its arguments that must be the same on all ranks. */
    FileCall(Communicator ranks, Path path, String description) {
        this.ranks = ranks;
        this.path = path;
        this.description = description;
        errors = new FileErrors(ranks.rank(), path);
        CRC32 crc = new CRC32();
        crc.update(description.getBytes(UTF_8));
        hash = (int) crc.getValue();
    }

    /** Runs a step unless an earlier one has failed. The verb continues "Rank 1 cannot ...". */
    void attempt(String verb, Step step) {
        if (failure == null) {
            try {
                step.run();
            } catch (IOException | RuntimeException e) {
                failure = errors.of(verb, e);
            }
        }
    }

    /** As {@link #attempt}, and returns the step's result, or 0 after a failure. */
    long compute(String verb, LongStep step) {
        long[] result = {0};
        attempt(verb, () -> result[0] = step.run());
        return result[0];
    }

    /** Runs a step on rank 0 alone, and agrees on its outcome. */
    void onFirstRank(String verb, Step step) {
        if (ranks.rank() == 0) {
            attempt(verb, step);
        }
        agree();
    }

    /** Waits for all ranks. It throws on all if their calls differ, or if a step has failed on any. */
    void agree() {
        var _ = agreeOnMaxima();
    }

    /** As {@link #agree}, and returns the maximum over the ranks of each of up to four values. */
    long[] agreeOnMaxima(long... values) {
        long[] words = Arrays.copyOf(values, FAILED_RANK + 1);
        words[HIGHEST_CALL] = (long) hash << Integer.SIZE | ranks.rank();
        words[LOWEST_CALL] = (long) ~hash << Integer.SIZE | ranks.rank();
        words[FAILED_RANK] = failure == null ? Long.MIN_VALUE : -ranks.rank();
        ranks.allreduce(Data.of(words), Op.MAX);
        int one = (int) words[HIGHEST_CALL];
        int other = (int) words[LOWEST_CALL];
        if (one != other) {
            throw mismatch(Math.min(one, other), Math.max(one, other));
        }
        if (words[FAILED_RANK] != Long.MIN_VALUE) {
            throw failureOf((int) -words[FAILED_RANK]);
        }
        return words;
    }

    /** Returns the error for ranks that see different files. */
    static FileFailedException notSame(String evidence) {
        return new FileFailedException(
                Reason.NOT_SAME,
                "The ranks do not see the same file: " + evidence
                        + ". Give all a path on a file system that they share.",
                null);
    }

    /** Names a rank's host and path. All ranks call it alike. */
    String placeOf(int rank) {
        return ranks.bcast(Codec.STRING, path.toAbsolutePath().toString(), rank) + " of rank " + rank + " on "
                + ranks.host(rank);
    }

    private FileFailedException mismatch(int one, int other) {
        return new FileFailedException(
                Reason.NOT_SAME,
                "Rank " + one + " called " + ranks.bcast(Codec.STRING, description, one) + " where rank " + other
                        + " called " + ranks.bcast(Codec.STRING, description, other) + ", on " + path
                        + ". All ranks must make the same collective calls in the same order.",
                null);
    }

    private FileFailedException failureOf(int rank) {
        FileFailedException own = failure;
        int reason = ranks.bcast(own == null ? 0 : own.reason().ordinal(), rank);
        String message = ranks.bcast(Codec.STRING, own == null ? null : own.getMessage(), rank);
        return own != null ? own : new FileFailedException(Reason.values()[reason], message, null);
    }
}
