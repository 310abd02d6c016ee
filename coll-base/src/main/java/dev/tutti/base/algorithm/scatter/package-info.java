/** The algorithms for scatter and scatterv. */
package dev.tutti.base.algorithm.scatter;
