/** Shows a rank's counters to the program and to JMX, and defines its Flight Recorder events. */
package dev.tutti.runtime.metrics;
