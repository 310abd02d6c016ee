package dev.tutti;

/** A call was refused for one of its arguments. Nothing was sent, and the communicator is as it was. */
public final class BadArgumentException extends TuttiException {
    private final String argument;

    /** Makes a failure with the message {@code argument: problem}. */
    public BadArgumentException(String argument, String problem) {
        super(argument + ": " + problem);
        this.argument = argument;
    }

    /** Returns the name of the argument, as in the method's signature. */
    public String argument() {
        return argument;
    }
}
