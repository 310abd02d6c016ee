/** A host's network interfaces, and the order in which to try another host's addresses. */
package dev.tutti.transport.network;
