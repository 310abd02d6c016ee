/** The kinds of memory behind a {@link dev.tutti.Data}, each seen as bytes at long addresses. */
package dev.tutti.memory;
