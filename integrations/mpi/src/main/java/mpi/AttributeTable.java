package mpi;

import java.lang.reflect.Array;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The values that the program has cached on one object. */
final class AttributeTable {
    /** Lower keys are predefined. */
    private static final AtomicInteger NEXT_KEY = new AtomicInteger(100);

    /** The kind of object that each live key is for. */
    private static final Map<Integer, Class<?>> KEYS = new ConcurrentHashMap<>();

    private final Class<?> kind;
    private final Map<Integer, Optional<Object>> values = new ConcurrentHashMap<>();

    AttributeTable(Class<?> kind) {
        this.kind = kind;
    }

    static int createKey(Class<?> kind) {
        int key = NEXT_KEY.getAndIncrement();
        KEYS.put(key, kind);
        return key;
    }

    /** Values that are set stay, and can still be read and deleted. */
    static void freeKey(Class<?> kind, int key) {
        if (!KEYS.remove(key, kind)) {
            throw invalid(kind, key);
        }
    }

    void set(int key, @Nullable Object value) {
        check(key);
        values.put(key, Optional.ofNullable(value).map(AttributeTable::snapshot));
    }

    Optional<Object> get(int key) {
        check(key);
        return values.getOrDefault(key, Optional.empty()).map(AttributeTable::snapshot);
    }

    void delete(int key) {
        if (values.remove(key) == null) {
            throw new ErrorClassException(errorClass(key), "No attribute is set with the key " + key + ".");
        }
    }

    void copyTo(AttributeTable copy) {
        copy.values.putAll(values);
    }

    private void check(int key) {
        if (KEYS.get(key) != kind && !values.containsKey(key)) {
            throw invalid(kind, key);
        }
    }

    private static ErrorClassException invalid(Class<?> kind, int key) {
        return new ErrorClassException(
                errorClass(key),
                key + " is not a key from " + kind.getSimpleName() + ".createKeyval, or has been freed.");
    }

    /** Open MPI has {@code ERR_KEYVAL} for this one key only. */
    private static int errorClass(int key) {
        return key == MPI.KEYVAL_INVALID ? MPI.ERR_KEYVAL : MPI.ERR_OTHER;
    }

    /** Open MPI keeps a copy of a value, so programs fill one array again for the next key. */
    private static Object snapshot(Object value) {
        Class<?> element = value.getClass().getComponentType();
        if (element == null) {
            return value;
        }
        int length = Array.getLength(value);
        Object copy = Array.newInstance(element, length);
        System.arraycopy(value, 0, copy, 0, length);
        if (element.isArray()) {
            Object[] rows = (Object[]) copy;
            for (int i = 0; i < length; i++) {
                if (rows[i] != null) {
                    rows[i] = snapshot(rows[i]);
                }
            }
        }
        return copy;
    }
}
