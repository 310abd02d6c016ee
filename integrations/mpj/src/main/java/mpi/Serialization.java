package mpi;

import dev.tutti.Codec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import org.jspecify.annotations.Nullable;

/** Objects as bytes, by Java's serialisation. What comes in passes a filter. */
final class Serialization implements Codec<Object[]> {
    static final Serialization CODEC = new Serialization();

    /** Of the JDK, the modules that hold plain values; not proxies, RMI, naming or management. */
    private static final ObjectInputFilter JDK_VALUES = ObjectInputFilter.Config.createFilter(
            "!java.lang.reflect.*;!sun.reflect.**;java.base/*;java.desktop/*;java.sql/*;!*");

    /** A collection announces a table that may be longer than its bytes. */
    private static final long SLOTS_PER_BYTE = 8;

    private static final long MIN_SLOTS = 1 << 20;

    private Serialization() {}

    @Override
    public byte[] encode(Object[] objects) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(objects);
        } catch (NotSerializableException e) {
            throw new MPIException(e.getMessage() + " must implement Serializable to be sent as MPI.OBJECT.", e);
        } catch (IOException e) {
            throw new MPIException("An object could not be serialised: " + e, e);
        }
        return bytes.toByteArray();
    }

    @Override
    public Object[] decode(byte[] bytes) {
        Filter filter = new Filter(Math.max(MIN_SLOTS, SLOTS_PER_BYTE * bytes.length));
        try (ObjectInputStream in = new ProgramStream(bytes)) {
            if (in.getObjectInputFilter() == null) {
                in.setObjectInputFilter(filter);
            }
            return (Object[]) in.readObject();
        } catch (IOException | ClassNotFoundException | ClassCastException e) {
            throw new MPIException(
                    filter.refused == null
                            ? "An object could not be deserialised: " + e
                            : "MPI.OBJECT's filter refuses " + filter.refused
                                    + ". To allow it, give the JVM a filter of your own with -Djdk.serialFilter.",
                    e);
        }
    }

    private static final class Filter implements ObjectInputFilter {
        private final long longestArray;
        private @Nullable String refused;

        Filter(long longestArray) {
            this.longestArray = longestArray;
        }

        @Override
        public Status checkInput(FilterInfo info) {
            Class<?> type = info.serialClass();
            if (info.arrayLength() > longestArray) {
                refused = "an array of " + info.arrayLength() + " elements in so short a message";
            } else if (type != null
                    && !type.isArray()
                    && isOfJdk(type)
                    && JDK_VALUES.checkInput(info) == Status.REJECTED) {
                refused = type.getName();
            }
            return refused == null ? Status.ALLOWED : Status.REJECTED;
        }

        private static boolean isOfJdk(Class<?> type) {
            ClassLoader loader = type.getClassLoader();
            return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
        }
    }

    /** Finds the program's classes also where its class loader lies below this layer's. */
    private static final class ProgramStream extends ObjectInputStream {
        ProgramStream(byte[] bytes) throws IOException {
            super(new ByteArrayInputStream(bytes));
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass type) throws IOException, ClassNotFoundException {
            try {
                return Class.forName(
                        type.getName(), false, Thread.currentThread().getContextClassLoader());
            } catch (ClassNotFoundException _) {
                return super.resolveClass(type);
            }
        }
    }
}
