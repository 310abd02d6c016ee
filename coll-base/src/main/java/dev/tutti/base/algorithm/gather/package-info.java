/** The algorithms for gather and gatherv. */
package dev.tutti.base.algorithm.gather;
