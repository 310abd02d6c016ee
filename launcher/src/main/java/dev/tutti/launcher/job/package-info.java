/** Starts the ranks of one job, waits for them, and decides how the job has ended. */
package dev.tutti.launcher.job;
