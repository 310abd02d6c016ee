/** The algorithms for bcast. */
package dev.tutti.base.algorithm.bcast;
