/** Quick access to the parts of a call, for the runtime and the standard components. */
package dev.tutti.call;
