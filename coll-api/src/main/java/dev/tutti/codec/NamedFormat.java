package dev.tutti.codec;

import java.io.IOException;

/**
 * The format of a record, an enum or a sealed interface, with a header by which another type's bytes are refused. One
 * header may stand before many values.
 *
 * <pre>
 * header   | short MAGIC | the type's simple name | long: a hash of its declaration |
 * </pre>
 */
public final class NamedFormat {
    private static final short MAGIC = 0x7EC0;
    private static final int LONGEST_NAME_SHOWN = 200;
    private static final TypeFormats.OfString NAMES = new TypeFormats.OfString();

    private static final ClassValue<NamedFormat> MADE = new ClassValue<>() {
        @Override
        protected NamedFormat computeValue(Class<?> type) {
            return new NamedFormat(type);
        }
    };

    private final String name;
    private final TypeFormat format;
    private final long fingerprint;

    /** Whether it is a record without components. Each of those gets a byte, so that a row of them can be counted. */
    private final boolean empty;

    private NamedFormat(Class<?> type) {
        name = type.getSimpleName();
        if (!type.isRecord() && !type.isEnum() && !(type.isSealed() && type.isInterface())) {
            throw new IllegalArgumentException(type.getTypeName() + " is no record, enum or sealed interface.");
        }
        FormatBuilder builder = new FormatBuilder();
        format = builder.formatOf(DeclaredType.of(type), name);
        fingerprint = builder.fingerprint();
        empty = type.isRecord() && type.getRecordComponents().length == 0;
    }

    /** Returns a type's format, or throws {@link IllegalArgumentException} with the reason that it has none. */
    public static NamedFormat of(Class<?> type) {
        return MADE.get(type);
    }

    public void writeHeader(ValueWriter out) {
        out.writeShort(MAGIC);
        NAMES.write(name, out);
        out.writeLong(fingerprint);
    }

    public void readHeader(ValueReader in) throws IOException {
        if (in.remaining() < Short.BYTES || in.readShort() != MAGIC) {
            throw new IOException("the bytes are not from Codec.record, but are read as " + name);
        }
        String theirs = NAMES.read(in);
        if (!theirs.equals(name)) {
            throw new IOException(
                    "the bytes are of " + theirs.substring(0, Math.min(theirs.length(), LONGEST_NAME_SHOWN))
                            + ", but are read as " + name + ". Use the same codec on both ranks.");
        }
        if (in.readLong() != fingerprint) {
            throw new IOException("the bytes are of another " + name
                    + ", whose components, cases or their types differ. Run the same version on both ranks.");
        }
    }

    /** Writes a value, as one byte or more. */
    public void write(Object value, ValueWriter out) throws IOException {
        if (empty) {
            out.writeByte((byte) 0);
        }
        try {
            format.write(value, out);
        } catch (StackOverflowError _) {
            throw tooDeep();
        }
    }

    public Object read(ValueReader in) throws IOException {
        if (empty) {
            byte _ = in.readByte();
        }
        try {
            return format.read(in);
        } catch (RuntimeException e) {
            throw new IOException("a constructor refused the components in a " + name + ": " + e, e);
        } catch (StackOverflowError _) {
            throw tooDeep();
        }
    }

    /** The limit on depth is not enough on a thread with a small stack. */
    private IOException tooDeep() {
        return new IOException(
                "a " + name + " is nested too deep for this thread's stack. Give it a larger one (-Xss).");
    }
}
