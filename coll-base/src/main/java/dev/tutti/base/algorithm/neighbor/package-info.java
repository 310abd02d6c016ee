/** The algorithms for the neighbourhood collectives. */
package dev.tutti.base.algorithm.neighbor;
