/** The built-in ways to choose an algorithm: by our rules, or as Open MPI or MPICH would. */
package dev.tutti.coll.tuned.selector;
