/** The {@code tuned} component, which picks an algorithm for each call: a forced one, a file's, or a selector's. */
package dev.tutti.coll.tuned;
