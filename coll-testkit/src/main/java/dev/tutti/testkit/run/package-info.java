/** Runs cases in jobs, under a watchdog, and shrinks those that fail. */
package dev.tutti.testkit.run;
