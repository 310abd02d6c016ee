/** As much of MPJ Express's buffers as a program needs for {@code Pack} and {@code Unpack}. */
package mpjbuf;
