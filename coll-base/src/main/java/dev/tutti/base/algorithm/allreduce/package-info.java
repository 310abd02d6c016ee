/** The algorithms for allreduce. */
package dev.tutti.base.algorithm.allreduce;
