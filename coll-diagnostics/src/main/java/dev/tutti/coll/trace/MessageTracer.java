package dev.tutti.coll.trace;

import dev.tutti.call.OperationNames;
import dev.tutti.coll.MessageObserver;

/** Times one communicator's point-to-point calls. */
final class MessageTracer implements MessageObserver {
    private final TraceRecorder recorder;
    private final Site send;
    private final Site recv;
    private final Site probe;

    MessageTracer(TraceRecorder recorder, String communicator) {
        this.recorder = recorder;
        send = new Site(OperationNames.SEND, communicator, 0, "", "");
        recv = new Site(OperationNames.RECV, communicator, 0, "", "");
        probe = new Site(OperationNames.PROBE, communicator, 0, "", "");
    }

    @Override
    public EndListener started(Call call, int peer, int tag, long bytes) {
        Site site = switch (call) {
            case SEND -> send;
            case RECV -> recv;
            case PROBE -> probe;
        };
        Span span = new Span(site, pack(peer, tag), bytes);
        recorder.begin(span);
        return (message, failed) -> {
            span.call = pack(message.source(), message.tag());
            // A probe moves nothing, and the summary would count its message twice.
            span.bytes = call == Call.PROBE ? 0 : message.bytes();
            recorder.end(span, failed);
        };
    }

    private static long pack(int peer, int tag) {
        return (long) peer << 32 | Integer.toUnsignedLong(tag);
    }
}
