/** How values become bytes: a writer and a reader without a limit of length, and the formats of declared types. */
package dev.tutti.codec;
