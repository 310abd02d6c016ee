package dev.tutti.launcher.output;

/** Takes bytes, and deals with its own failures. */
interface ByteSink {
    void write(byte[] bytes, int offset, int length);
}
