/** Finds a process's rank and its coordinator from what its launcher provides: ours, Slurm, mpirun or torchrun. */
package dev.tutti.runtime.bootstrap.discovery;
