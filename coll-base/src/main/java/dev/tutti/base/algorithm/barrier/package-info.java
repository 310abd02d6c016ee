/** The algorithms for barrier. */
package dev.tutti.base.algorithm.barrier;
