/** Puts one rank together from the other packages, and takes it apart. */
package dev.tutti.runtime.job;
