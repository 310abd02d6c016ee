/** Rules that map a group's size and a message's size to an algorithm, and Open MPI's two file formats for them. */
package dev.tutti.coll.tuned.rules;
