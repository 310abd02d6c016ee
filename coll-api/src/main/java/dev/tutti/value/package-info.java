/** Moves whole values, of lengths that only their senders know, by the calls on buffers. */
package dev.tutti.value;
