/**
 * The transport {@code shm}. Each rank has a {@code ShmMailbox} in shared memory, with one {@code Ring} for each
 * sender, and a {@code Doorbell} that wakes it.
 */
package dev.tutti.transport.shm;
