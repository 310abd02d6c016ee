/** The algorithms for the collectives of an intercommunicator. */
package dev.tutti.base.algorithm.inter;
