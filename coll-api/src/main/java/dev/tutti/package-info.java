/**
 * MPI-style communication for programs. Start at {@link dev.tutti.Tutti}.
 *
 * <p>Tutti implements the interfaces here and may add methods to them; programs implement only the functional ones and
 * codecs. Any thread may call, virtual threads too.
 */
package dev.tutti;
