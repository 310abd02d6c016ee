/** Times operations in a running job, for {@code tutti bench}. */
package dev.tutti.tools.bench;
