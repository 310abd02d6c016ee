/** The algorithms for reduce_scatter and reduce_scatter_block. */
package dev.tutti.base.algorithm.reducescatter;
