/** Quick access to the parts of a call, for components that count nanoseconds. */
package dev.tutti.call;
