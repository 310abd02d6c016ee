package mpi;

import dev.tutti.TuttiException;

/** An error that this layer finds itself, with its MPI error class. The error handler decides what the program sees. */
final class ErrorClassException extends TuttiException {
    final int errorClass;

    ErrorClassException(int errorClass, String message) {
        super(message);
        this.errorClass = errorClass;
    }

    ErrorClassException(int errorClass, String message, Throwable cause) {
        super(message, cause);
        this.errorClass = errorClass;
    }
}
