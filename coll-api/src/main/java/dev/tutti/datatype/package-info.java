/** What a {@link dev.tutti.Datatype} is made of: its basic types, its bounds, and the layout of its bytes. */
package dev.tutti.datatype;
