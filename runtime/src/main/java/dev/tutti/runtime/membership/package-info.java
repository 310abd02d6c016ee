/**
 * Decides who is in the job: heartbeats, verdicts, failover of the coordinator, and agreement among survivors.
 *
 * <p>All classes here are state machines. They take a {@link dev.tutti.runtime.membership.Clock} and a network as
 * arguments, start no thread, take no lock, and never block. Whoever drives one calls it from one thread at a time, and
 * gives it a network whose methods only queue their work.
 */
package dev.tutti.runtime.membership;
