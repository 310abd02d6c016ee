/** The component {@code hierarchical}: chooses how a collective goes within each host, and between hosts. */
package dev.tutti.coll.hierarchical;
