/** Files that a communicator's ranks read and write together. Ranks agree on each outcome through its collectives. */
package dev.tutti.runtime.file;
