package mpjbuf;

/** A {@link Buffer} was misused. */
public class BufferException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Makes one. */
    public BufferException(String message) {
        super(message);
    }
}
