package mpi;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hints, as keys with values. Of a communicator's, window's or file's, only {@code no_locks} has an effect. */
@SuppressWarnings("AvoidCommonTypeNames") // The name is Open MPI's.
public final class Info implements Freeable, Cloneable {
    private @Nullable Map<String, String> entries;

    /** Makes one without keys. */
    public Info() throws MPIException {
        this(Map.of());
    }

    Info(@Nullable Map<String, String> entries) {
        this.entries = entries == null ? null : Collections.synchronizedMap(new LinkedHashMap<>(entries));
    }

    /** Sets a key's value. */
    public void set(String key, String value) throws MPIException {
        Errors.attempt(() -> entries().put(key(key), checked(value, MPI.MAX_INFO_VAL, MPI.ERR_INFO_VALUE, "value")));
    }

    /** Returns a key's value, or null. */
    public @Nullable String get(String key) throws MPIException {
        return Errors.compute(() -> Optional.ofNullable(entries().get(key(key))))
                .orElse(null);
    }

    /** Removes a key, which must be there. */
    public void delete(String key) throws MPIException {
        Errors.attempt(() -> {
            if (entries().remove(key(key)) == null) {
                throw new ErrorClassException(MPI.ERR_INFO_NOKEY, "There is no key \"" + key + "\".");
            }
        });
    }

    /** Returns the number of keys. */
    public int size() throws MPIException {
        return Errors.compute(() -> entries().size());
    }

    /** Returns a key, by the order in which they were first set. */
    public String getKey(int i) throws MPIException {
        return Errors.compute(() -> {
            List<String> keys = List.copyOf(entries().keySet());
            if (i < 0 || i >= keys.size()) {
                throw new ErrorClassException(
                        MPI.ERR_INFO_KEY, "There is no key number " + i + " among " + keys.size() + ".");
            }
            return keys.get(i);
        });
    }

    /** Returns a copy. */
    public Info dup() throws MPIException {
        return Errors.compute(() -> new Info(entries()));
    }

    @Override
    public Info clone() {
        try {
            return dup();
        } catch (MPIException e) {
            throw Errors.unchecked(e);
        }
    }

    @Override
    public void free() throws MPIException {
        Errors.attempt(() -> {
            if (isNull() || this == MPI.INFO_ENV) {
                throw new ErrorClassException(MPI.ERR_INFO, "The info is predefined, or has been freed.");
            }
            entries = null;
        });
    }

    /** Returns whether it is {@link MPI#INFO_NULL}, or has been freed. */
    public boolean isNull() {
        return entries == null;
    }

    /** Returns the entries of an info that may be null in either sense. */
    static Map<String, String> entriesOf(@Nullable Info info) {
        return info == null || info.isNull() ? Map.of() : info.entries();
    }

    void putAll(Map<String, String> more) {
        entries().putAll(more);
    }

    private Map<String, String> entries() {
        return MpiArguments.notNull(entries, MPI.ERR_INFO, "The info has been freed, or");
    }

    private static String key(String key) {
        return checked(key, MPI.MAX_INFO_KEY, MPI.ERR_INFO_KEY, "key");
    }

    private static String checked(@Nullable String text, int limit, int errorClass, String what) {
        if (text == null || text.isEmpty() || text.length() >= limit) {
            throw new ErrorClassException(
                    errorClass, "A " + what + " must have from 1 to " + (limit - 1) + " characters.");
        }
        return text;
    }
}
