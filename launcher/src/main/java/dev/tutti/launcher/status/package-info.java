/** Finds running jobs, and asks them for their status. */
package dev.tutti.launcher.status;
