/** Loads components from the class path, and from pf4j plugins. */
package dev.tutti.mca.discovery;
