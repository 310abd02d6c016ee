/** The part of the launcher that runs inside each rank's JVM. */
package dev.tutti.launcher.rank;
