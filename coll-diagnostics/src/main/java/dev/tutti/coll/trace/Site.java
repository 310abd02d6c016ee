package dev.tutti.coll.trace;

import dev.tutti.call.OperationNames;

/**
 * The labels of a call in the trace. Many calls share one such record, so a batch sends it only once.
 *
 * @param operation its number in {@link OperationNames}
 * @param ranks how many take part in a collective
 */
record Site(int operation, String communicator, int ranks, String component, String algorithm) {
    boolean isPointToPoint() {
        return operation >= OperationNames.SEND;
    }
}
