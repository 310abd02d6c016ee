/** Algorithms that know which ranks share a host. A host's leader is its first rank, or else the call's root. */
package dev.tutti.coll.hierarchical.algorithm;
