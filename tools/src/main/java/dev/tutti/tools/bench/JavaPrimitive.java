package dev.tutti.tools.bench;

import dev.tutti.Datatype;
import dev.tutti.launcher.UsageException;
import java.util.Locale;

/** A value of the option {@code --type}. */
public enum JavaPrimitive {
    BYTE(Datatype.BYTE),
    BOOLEAN(Datatype.BOOLEAN),
    CHAR(Datatype.CHAR),
    SHORT(Datatype.SHORT),
    INT(Datatype.INT),
    LONG(Datatype.LONG),
    FLOAT(Datatype.FLOAT),
    DOUBLE(Datatype.DOUBLE);

    @SuppressWarnings("ImmutableEnumChecker") // A datatype is immutable.
    private final Datatype datatype;

    JavaPrimitive(Datatype datatype) {
        this.datatype = datatype;
    }

    public Datatype datatype() {
        return datatype;
    }

    /** Refuses a size that would split an element. */
    public void checkWholeElements(String argument, long bytes) {
        if (bytes % datatype.size() != 0) {
            throw new UsageException(argument + " " + bytes + ": the data are " + this + "s, so give a multiple of "
                    + datatype.size() + ".");
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
