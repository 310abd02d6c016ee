package dev.tutti.runtime.bootstrap.connection;

import dev.tutti.Rendezvous;
import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.connection.CoordinatorHandshake.HangUpException;
import dev.tutti.runtime.bootstrap.connection.CoordinatorHandshake.Stage;
import dev.tutti.runtime.bootstrap.connection.CoordinatorHandshake.TooEarlyException;
import dev.tutti.runtime.progress.Threads;
import dev.tutti.runtime.progress.WaitTimeout;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes a joining rank's connection to its coordinator: it tries each address, and tries again where that can help. The
 * joining thread turns the event loop itself, which has not been started yet.
 */
public final class FirstConnection {
    /** How long the only address may take to connect. */
    private static final int CONNECT_MILLIS = 2_000;

    /** How long each of several addresses may take to greet, at first and at most; some may lead nowhere. */
    private static final int FIRST_TRY_MILLIS = 250;

    private static final int LAST_TRY_MILLIS = 16_000;
    private static final int WELCOME_MILLIS = 60_000;
    private static final int RETRY_MILLIS = 50;
    private static final int LONGEST_EARLY_PAUSE_MILLIS = 250;
    private static final int MOST_HANG_UPS = 16;

    private final EventLoop loop;
    private final Rendezvous job;
    private final CoordinatorHandshake.Client client;
    private final WaitTimeout.Wait wait;

    /** Set while the coordinator serves a job that this rank has left. */
    private boolean early;

    public FirstConnection(EventLoop loop, Rendezvous job, CoordinatorHandshake.Client client, WaitTimeout timeout) {
        this.loop = loop;
        this.job = job;
        this.client = client;
        wait = timeout.begin(() -> early
                ? "the other ranks to close the last job at " + job.address()
                : "the rendezvous at " + job.address() + " to answer");
    }

    /** With {@code retry}, it waits for a coordinator that has not started yet, or whose name is not known yet. */
    public void make(CoordinatorAddress address, boolean retry) {
        int longest = retry ? CONNECT_MILLIS : LAST_TRY_MILLIS;
        int hangUps = 0;
        long earlyPause = 1;
        for (int millis = FIRST_TRY_MILLIS; ; millis = Math.min(2 * millis, longest)) {
            List<IOException> failures = new ArrayList<>();
            if (tryEach(address, millis, failures)) {
                return;
            }
            boolean slow = false;
            boolean refused = false;
            boolean hungUp = false;
            early = false;
            for (IOException failure : failures) {
                slow |= failure instanceof SocketTimeoutException && millis < longest;
                refused |= failure instanceof ProtocolException;
                hungUp |= failure instanceof HangUpException;
                early |= failure instanceof TooEarlyException;
            }
            boolean flooded = hungUp && ++hangUps < MOST_HANG_UPS;
            if (!early && !slow && !flooded && (refused || !retry)) {
                throw cannotJoin(failures);
            }
            earlyPause = Math.min(2 * earlyPause, LONGEST_EARLY_PAUSE_MILLIS);
            Threads.pause(early ? earlyPause : RETRY_MILLIS);
            wait.check();
        }
    }

    private boolean tryEach(CoordinatorAddress address, int millis, List<IOException> failures) {
        try {
            List<InetSocketAddress> candidates = address.resolve();
            for (InetSocketAddress candidate : candidates) {
                try {
                    boolean only = candidates.size() == 1;
                    shakeHands(candidate, only ? CONNECT_MILLIS : millis, only ? Long.MAX_VALUE : millis);
                    return true;
                } catch (IOException e) {
                    failures.add(e);
                }
                wait.check();
            }
        } catch (IOException e) {
            failures.add(e);
        }
        return false;
    }

    private void shakeHands(InetSocketAddress address, long connectMillis, long greetingMillis) throws IOException {
        CoordinatorHandshake handshake = new CoordinatorHandshake(loop, address, job.rank(), job.size(), client);
        awaitEnd(handshake, Stage.CONNECTING, connectMillis);
        awaitEnd(handshake, Stage.AWAITING_GREETING, greetingMillis);
        awaitEnd(handshake, Stage.AWAITING_WELCOME, WELCOME_MILLIS);
        IOException failure = handshake.failure();
        if (failure != null) {
            throw failure;
        }
    }

    private void awaitEnd(CoordinatorHandshake handshake, Stage stage, long limitMillis) throws SocketTimeoutException {
        long start = System.nanoTime();
        // The time is read before each turn, so that a process that was paused still looks at its socket once.
        for (boolean late = false; handshake.stage() == stage; ) {
            if (late) {
                handshake.channel().close();
                throw new SocketTimeoutException(stage == Stage.CONNECTING ? "Connect timed out" : "Read timed out");
            }
            wait.check();
            late = (System.nanoTime() - start) / 1_000_000 >= limitMillis;
            loop.turn(late ? 0 : RETRY_MILLIS);
        }
    }

    private TuttiException cannotJoin(List<IOException> failures) {
        List<String> reasons =
                failures.stream().map(IOException::getMessage).distinct().toList();
        return new TuttiException(
                "Cannot join the job as " + job + ": " + String.join("; ", reasons) + ".", failures.getFirst());
    }
}
