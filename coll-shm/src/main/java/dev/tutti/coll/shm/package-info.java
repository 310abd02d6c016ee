/**
 * The component {@code shm}: collectives through slots in memory that all ranks of a communicator map. {@code
 * ShmModule} gives each call to a lane, a {@code Pipeline} runs it step by step, and a {@code Pattern} says what one
 * kind of call writes and reads in a step. {@code ShmLayout} draws the memory, and {@code ShmSlots} gives its ordering.
 */
package dev.tutti.coll.shm;
