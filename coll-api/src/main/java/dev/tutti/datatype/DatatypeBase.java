package dev.tutti.datatype;

/**
 * The superclass of {@code dev.tutti.Datatype}. It holds what the runtime needs of a datatype and programs must not see:
 * {@link Stripe#at} and {@link CodecSignature} read it, and only Tutti's own modules can reach those.
 */
public abstract class DatatypeBase {
    final TypeMap typeMap;

    /** {@link CodecSignature#NONE}, except in the datatypes with which the calls on values send and receive. */
    final int codecSignature;

    protected DatatypeBase(TypeMap typeMap, int codecSignature) {
        this.typeMap = typeMap;
        this.codecSignature = codecSignature;
    }
}
