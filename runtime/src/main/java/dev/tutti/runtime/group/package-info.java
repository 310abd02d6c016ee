/** Who is in a communicator, on which hosts, and which transports connect them. */
package dev.tutti.runtime.group;
