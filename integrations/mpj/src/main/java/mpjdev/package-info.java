/** Of MPJ Express's lower layer, only the exception: programs import the package, and catch that. */
package mpjdev;
