/**
 * The component {@code trace}: each rank records its collectives and sends them in batches to rank 0, which writes one
 * timeline.
 */
package dev.tutti.coll.trace;
