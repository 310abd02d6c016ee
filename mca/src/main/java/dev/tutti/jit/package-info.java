/** What Tutti's own modules tell the JIT compiler. */
package dev.tutti.jit;
