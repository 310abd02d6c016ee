package dev.tutti;

/** An address at which one group of ranks {@linkplain Communicator#accept accepts} others that know the job's secret. */
public interface Port extends AutoCloseable {
    /** Returns the text that {@link Communicator#connect} takes. It holds no secret. */
    String name();

    /** Stops listening. Groups that wait to connect fail, and those that were accepted go on. */
    @Override
    void close();
}
