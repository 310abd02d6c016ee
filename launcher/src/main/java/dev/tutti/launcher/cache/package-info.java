/** Finds the JVM's ahead-of-time caches, which speed up the start of a job. */
package dev.tutti.launcher.cache;
