/**
 * MPJ Express's Java API. A buffer is an array, an offset into it, and a count of items of a {@link mpi.Datatype}.
 * Every failure is an {@link mpi.MPIException}.
 */
package mpi;
