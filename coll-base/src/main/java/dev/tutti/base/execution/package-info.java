/** Runs an algorithm's schedule over a channel, and caches schedules by the shape of the call. */
package dev.tutti.base.execution;
