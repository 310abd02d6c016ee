/** The algorithms for allgather and allgatherv. */
package dev.tutti.base.algorithm.allgather;
