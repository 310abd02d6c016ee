/** The JDK's TLS 1.3 on a non-blocking socket. A job on one host loads nothing of this package. */
package dev.tutti.transport.tls;
