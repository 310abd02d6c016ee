package dev.tutti.runtime.messaging;

import dev.tutti.runtime.progress.Link;

/** What an RTS frame says beyond its envelope. It has links of its own, by which {@link Offers} finds it by id. */
final class Offer extends Link<Offer> {
    final UnexpectedMessage message;
    long id;
    long address;
    long guardAddress;
    long guardValue;
    long key;

    /** Whether its bytes have been asked for, though no receive had matched it. */
    boolean fetched;

    Offer(UnexpectedMessage message) {
        this.message = message;
    }
}
