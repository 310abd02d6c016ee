/**
 * The component {@code hierarchical}: splits a collective into phases within each host and among the hosts' leaders.
 */
package dev.tutti.coll.hierarchical;
