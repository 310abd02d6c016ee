package dev.tutti.transport.verbs;

/** The value of {@code transport_verbs_pkey}, which is written and shown in hexadecimal. */
record PartitionKey(int value) {
    static PartitionKey parse(String text) {
        try {
            int value = Integer.decode(text);
            if (value >= 0 && value <= 0xffff) {
                return new PartitionKey(value);
            }
        } catch (NumberFormatException _) {
            // Refused below.
        }
        throw new IllegalArgumentException("not a partition key. Write one from 0x0001 to 0xffff, or 0 for any");
    }

    @Override
    public String toString() {
        return value == 0 ? "0" : "0x".concat(Integer.toHexString(value));
    }
}
