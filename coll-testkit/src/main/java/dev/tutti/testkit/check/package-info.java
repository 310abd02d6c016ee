/**
 * The symbolic checker: runs all ranks' schedules on symbols instead of data, and compares the result with what MPI
 * requires.
 */
package dev.tutti.testkit.check;
