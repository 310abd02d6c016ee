/** The algorithms for alltoall, alltoallv and alltoallw. */
package dev.tutti.base.algorithm.alltoall;
