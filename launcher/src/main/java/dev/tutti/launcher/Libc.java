package dev.tutti.launcher;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/** Links the few functions of the C library that the JDK has no API for. */
public final class Libc {
    private Libc() {}

    @SuppressWarnings("restricted") // bin/tutti enables native access
    public static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), type, options);
    }
}
