/**
 * The component {@code rdma}: runs the schedules of ordinary algorithms over a channel that writes each message into a
 * slot of the receiver's registered memory.
 */
package dev.tutti.coll.rdma;
