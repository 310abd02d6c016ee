package dev.tutti.spi;

/**
 * A value that the runtime receives for {@code dev.tutti.ValueMessaging}, and whose length it learns from the message.
 *
 * @param <D> the type of buffers
 * @param <T> the value's type
 */
public interface IncomingValue<D, T> {
    /** Returns the buffer for a message of that length. It runs none of the program's code. */
    D allocate(long bytes);

    /** Returns the value in that buffer, once it has been filled from that rank. */
    T decode(int source);
}
