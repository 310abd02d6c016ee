/**
 * What a transport implements. A transport moves frames between two ranks, reliably and in order; matching, protocols
 * and flow control are the runtime's. A frame is three words that mean nothing to the transport, and a payload.
 *
 * <p>The runtime calls a rank's transport and its endpoints from one thread at a time, though not always the same
 * one. That thread may be virtual, or be interrupted, and neither may break the transport. No method blocks unless it
 * says so.
 */
package dev.tutti.transport;
