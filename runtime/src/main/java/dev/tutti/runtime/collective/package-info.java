/** Runs the tasks of a communicator's coll stack, gives them channels, and checks that the ranks' calls agree. */
package dev.tutti.runtime.collective;
