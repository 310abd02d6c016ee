package dev.tutti.runtime.status;

import dev.tutti.JobStatus;
import dev.tutti.runtime.status.StatusMessage.Answer;
import dev.tutti.runtime.status.StatusMessage.Question;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Asks all ranks a question, and waits a bounded time for their answers. Several threads may do so at once. */
final class SnapshotQuery {
    interface Questions {
        Question to(int rank, long round);
    }

    static final long ANSWER_MILLIS = 1_500;

    /** How soon the departure of a rank that has not answered is seen. */
    private static final long LOOK_NANOS = 50_000_000;

    /** A stopped rank reads nothing, and writing to it would block once its socket is full. */
    private static final int MOST_UNANSWERED = 16;

    private record Round(Thread asker, Map<Integer, Answer> answers) {}

    private final JobMonitor.Ranks ranks;
    private final AtomicLong lastRound = new AtomicLong();
    private final Map<Long, Round> rounds = new ConcurrentHashMap<>();
    private final AtomicIntegerArray unanswered;

    SnapshotQuery(JobMonitor.Ranks ranks) {
        this.ranks = ranks;
        unanswered = new AtomicIntegerArray(ranks.size());
    }

    void answered(int rank, Answer answer) {
        unanswered.set(rank, 0);
        Round round = rounds.get(answer.round());
        if (round != null) {
            round.answers().put(rank, answer);
            LockSupport.unpark(round.asker());
        }
    }

    /** Returns an answer for each rank, made up for those that give none. It keeps the thread's interrupt flag. */
    List<Answer> ask(Questions questions) {
        long number = lastRound.incrementAndGet();
        Round round = new Round(Thread.currentThread(), new ConcurrentHashMap<>());
        rounds.put(number, round);
        boolean interrupted = false;
        try {
            for (int rank = 0; rank < ranks.size(); rank++) {
                if (ranks.absence(rank).isEmpty() && unanswered.getAndIncrement(rank) < MOST_UNANSWERED) {
                    ranks.send(rank, StatusCodec.encode(questions.to(rank, number)));
                }
            }
            long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(ANSWER_MILLIS);
            List<Answer> answers = new ArrayList<>();
            while (answers.size() < ranks.size()) {
                Answer answer = round.answers().get(answers.size());
                Optional<Snapshot> absence = ranks.absence(answers.size());
                if (answer != null) {
                    answers.add(answer);
                } else if (absence.isPresent() || System.nanoTime() - end >= 0) {
                    answers.add(new Answer(
                            number,
                            absence.orElse(Snapshot.of(JobStatus.State.NOT_ANSWERING, "")),
                            OtherCallers.Found.ANY));
                } else {
                    interrupted |= Thread.interrupted();
                    LockSupport.parkNanos(LOOK_NANOS);
                }
            }
            return answers;
        } finally {
            rounds.remove(number);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
