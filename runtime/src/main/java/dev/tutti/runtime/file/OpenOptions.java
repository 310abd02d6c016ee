package dev.tutti.runtime.file;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tutti.BadArgumentException;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The options of an open file, with those that they imply. */
public final class OpenOptions {
    private final EnumSet<StandardOpenOption> options = EnumSet.noneOf(StandardOpenOption.class);

    public OpenOptions(StandardOpenOption... given) {
        Collections.addAll(options, given);
        if (has(APPEND)) {
            options.add(WRITE);
        }
        if (!has(WRITE)) {
            options.add(READ);
            for (StandardOpenOption option : List.of(CREATE, CREATE_NEW, TRUNCATE_EXISTING)) {
                if (has(option)) {
                    throw new BadArgumentException("options", option + " needs WRITE.");
                }
            }
        }
    }

    boolean has(StandardOpenOption option) {
        return options.contains(option);
    }

    /** Returns those with which each rank opens its descriptor. The others are carried out once for all ranks. */
    Set<StandardOpenOption> ofDescriptor() {
        Set<StandardOpenOption> own = EnumSet.of(READ, WRITE, SYNC, DSYNC);
        own.retainAll(options);
        return own;
    }

    @Override
    public String toString() {
        return options.toString();
    }
}
