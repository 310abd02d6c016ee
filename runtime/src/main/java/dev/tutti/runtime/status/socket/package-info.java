/** The Unix sockets through which {@code tutti status} finds running jobs and asks for their reports. */
package dev.tutti.runtime.status.socket;
