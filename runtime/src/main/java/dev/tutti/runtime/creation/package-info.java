/** Makes communicators: finds their members, swaps context ids, and builds the same coll stack on all ranks. */
package dev.tutti.runtime.creation;
