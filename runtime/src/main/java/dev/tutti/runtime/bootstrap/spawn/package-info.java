/** A rank's request for more ranks, and the invitation to the domain in which it meets them. */
package dev.tutti.runtime.bootstrap.spawn;
