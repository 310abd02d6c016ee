/** The algorithms for scan and exscan. */
package dev.tutti.base.algorithm.scan;
