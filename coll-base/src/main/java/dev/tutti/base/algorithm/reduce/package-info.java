/** The algorithms for reduce. */
package dev.tutti.base.algorithm.reduce;
