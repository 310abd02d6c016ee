/** Of MPJ Express's devices, only the exception: programs import the package, and catch that. */
package xdev;
