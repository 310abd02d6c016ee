/** The program's handles on non-blocking and persistent operations, and the waits for several of them. */
package dev.tutti.runtime.request;
