/** The algorithms that tuned chooses among, under all the names and numbers that users know them by. */
package dev.tutti.coll.tuned.catalogue;
