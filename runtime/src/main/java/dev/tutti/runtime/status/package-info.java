/** Explains a hang: collects what each rank is doing, finds disagreements and deadlocks, and makes the job's report. */
package dev.tutti.runtime.status;
