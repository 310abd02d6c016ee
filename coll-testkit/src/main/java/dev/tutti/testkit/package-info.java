/** The conformance suite: a plugin's test extends {@link dev.tutti.testkit.CollConformance}. */
package dev.tutti.testkit;
