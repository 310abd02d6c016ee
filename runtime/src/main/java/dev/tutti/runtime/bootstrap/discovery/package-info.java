/**
 * Finds a process's rank and its coordinator from what its launcher provides (ours, Slurm, mpirun or torchrun), or
 * through a framework's store or allgather.
 */
package dev.tutti.runtime.bootstrap.discovery;
