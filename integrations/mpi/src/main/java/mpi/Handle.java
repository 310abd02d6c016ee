package mpi;

import dev.tutti.TuttiException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What communicators and windows share: an error handler, a name, hints and attributes.
 *
 * <p>No public method of a hidden class is final. Only then does the compiler repeat it in the public subclass, where
 * reflection, and so Groovy or Clojure, can call it.
 */
abstract class Handle {
    final AttributeTable attributes;
    volatile Errhandler handler = MPI.ERRORS_ARE_FATAL;
    volatile String name = "";
    private final Map<String, String> hints = Collections.synchronizedMap(new LinkedHashMap<>());

    Handle(Class<?> kind) {
        attributes = new AttributeTable(kind);
    }

    /** Says what its errors lead to. Communicators that are made from it inherit that. */
    public void setErrhandler(Errhandler errhandler) throws MPIException {
        whileOpen(() -> handler = MpiArguments.notNull(errhandler, MPI.ERR_ARG, "The error handler"));
    }

    /** Returns its error handler. */
    public Errhandler getErrhandler() throws MPIException {
        attempt(this::checkOpen);
        return handler;
    }

    /** Ends the job with that code, unless the error handler is {@link MPI#ERRORS_RETURN}. */
    public void callErrhandler(int errorCode) throws MPIException {
        attempt(this::checkOpen);
        var _ = Errors.raise(handler, new ErrorClassException(errorCode, "The program called the error handler."));
    }

    /** Names it. */
    public void setName(String name) throws MPIException {
        whileOpen(() -> this.name = truncateName(name));
    }

    /** Returns its name, which is empty until one is set. */
    public String getName() throws MPIException {
        attempt(this::checkOpen);
        return name;
    }

    /** Adds hints. */
    public void setInfo(Info info) throws MPIException {
        whileOpen(() -> addHints(info));
    }

    /** Returns a copy of its hints. */
    public Info getInfo() throws MPIException {
        attempt(this::checkOpen);
        return new Info(hints);
    }

    /** Caches a value on it. */
    public void setAttr(int keyval, @Nullable Object value) throws MPIException {
        whileOpen(() -> attributes.set(keyval, value));
    }

    /** Returns a predefined or a cached value, or null. */
    public @Nullable Object getAttr(int keyval) throws MPIException {
        attempt(this::checkOpen);
        Object predefined = predefinedAttribute(keyval);
        return predefined != null
                ? predefined
                : compute(() -> attributes.get(keyval)).orElse(null);
    }

    /** Removes a cached value. */
    public void deleteAttr(int keyval) throws MPIException {
        whileOpen(() -> attributes.delete(keyval));
    }

    /** Throws if it is null, or there is no job. */
    abstract void checkOpen();

    abstract boolean isFreed();

    abstract @Nullable Object predefinedAttribute(int keyval);

    /** Adds a reference for a request or a message, which needs the handle even after the program has freed it. */
    void retain() {}

    void release() {}

    final void addHints(@Nullable Info info) {
        hints.putAll(Info.entriesOf(info));
    }

    /** Returns whether a hint is true as Open MPI reads it: "true", "yes", or a number other than 0. */
    final boolean isHinted(String key) {
        String value = hints.getOrDefault(key, "false").strip();
        return !value.equals("false") && value.matches("(?i)true|yes|-?0*[1-9][0-9]*");
    }

    /** Runs a call under the error handler. Frequent calls catch for themselves, as a lambda is slow to link. */
    final void attempt(Runnable call) throws MPIException {
        try {
            call.run();
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    final <T> T compute(Supplier<T> call) throws MPIException {
        try {
            return call.get();
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Ends the job, or returns the exception to throw. */
    MPIException raise(TuttiException failure) {
        return Errors.raise(isFreed() && handler != MPI.ERRORS_RETURN ? Errors.defaultHandler() : handler, failure);
    }

    static String truncateName(String name) {
        String given = MpiArguments.notNull(name, MPI.ERR_ARG, "The name");
        return given.substring(0, Math.min(given.length(), MPI.MAX_OBJECT_NAME - 1));
    }

    private void whileOpen(Runnable call) throws MPIException {
        attempt(this::checkOpen);
        attempt(call);
    }
}
