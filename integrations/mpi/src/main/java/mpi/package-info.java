/**
 * Open MPI's Java API. Each method is the MPI function of the same name.
 *
 * <p>A buffer is a primitive array or a NIO buffer, direct or not, and starts at index 0 whatever its position. A
 * collective with one buffer fewer is the in-place form. An error ends the job, unless the error handler is
 * {@link mpi.MPI#ERRORS_RETURN}.
 */
package mpi;
