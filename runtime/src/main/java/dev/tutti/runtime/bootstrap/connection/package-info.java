/**
 * A connection to a coordinator or a lobby: its address, the handshake that proves the secret, and the event loop that
 * carries its messages.
 */
package dev.tutti.runtime.bootstrap.connection;
