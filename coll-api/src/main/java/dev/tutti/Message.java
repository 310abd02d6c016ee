package dev.tutti;

/** A message that a matched probe has set aside, so that no other receive can take it. It is received once. */
public interface Message {
    /** Returns its sender, tag and length. */
    Status status();

    /** Receives it. */
    Status recv(Data data);

    /** Starts to receive it. */
    Request irecv(Data data);
}
