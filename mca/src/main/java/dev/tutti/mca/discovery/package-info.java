/** Loads components from the class path and from plugin jars. */
package dev.tutti.mca.discovery;
