/** The inside of a {@link dev.tutti.Datatype}: its type map, the layout of its bytes, and its signatures. */
package dev.tutti.datatype;
