/** What the runtime implements for the API, beyond the public interfaces. Not for programs or plugins. */
package dev.tutti.spi;
