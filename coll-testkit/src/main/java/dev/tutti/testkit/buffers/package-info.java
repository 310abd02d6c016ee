/** Lays a case out in guarded memory, and compares all of that memory with the model afterwards. */
package dev.tutti.testkit.buffers;
