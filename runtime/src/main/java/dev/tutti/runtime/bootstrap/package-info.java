/**
 * Connects a rank to its job's coordinator, through which the ranks swap their addresses. The same connection then
 * carries the protocol of the package {@code membership}, whose threads and locks are all here.
 */
package dev.tutti.runtime.bootstrap;
