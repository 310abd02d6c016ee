/** Messages between ranks: matching, the eager and rendezvous (RTS/CTS) protocols, and flow control. */
package dev.tutti.runtime.messaging;
