package dev.tutti.runtime.progress;

/**
 * A thread that waits in a call.
 *
 * @param begun when its wait began, by {@link System#nanoTime}
 * @param hasLooked whether it has woken and polled in vain since the waiters were last listed
 */
public record Waiter(Thread thread, Awaited awaited, long begun, boolean hasLooked) {}
