/** A rank's progress engine: the one lock, waiting, and the background thread. */
package dev.tutti.runtime.progress;
