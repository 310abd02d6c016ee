package dev.tutti.runtime.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.transport.Endpoint;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a peer's endpoint until the two ranks have agreed on one of two transports: the primary, or the
 * secondary if the primary does not connect them. It is always full, so no message leaves before that, and none can be
 * lost or overtaken in the change. Both ranks follow the same rules, so it does not matter who begins:
 *
 * <ol>
 *   <li>On first use, a rank sends PROBE by the primary. If that takes long or fails, it sends one by the secondary too.
 *   <li>It answers a PROBE with its own, and by the primary then with CONFIRM.
 *   <li>If it has not confirmed the primary, it gives that up when it fails, or when the peer's PROBE by the secondary is
 *       some time ago: the peer is then not merely paused. It sends CONFIRM by the secondary, and never by the primary.
 *   <li>It answers a CONFIRM by the secondary with its own.
 *   <li>It uses the transport by which it has both sent and received a CONFIRM.
 * </ol>
 *
 * The first rank to confirm the secondary never confirms the primary, so the two cannot come to use different ones.
 */
final class FallbackEndpoint implements Endpoint {
    /** Longer than a packet, as a network may pass short packets and drop full ones. */
    private static final int PROBE_BYTES = 16 << 10;

    /** How far one direction of one transport has come. */
    private enum Step {
        NONE,
        PROBED,
        CONFIRMED
    }

    /** One of the two transports. */
    static final class Leg {
        final String transport;
        final Endpoint endpoint;
        private Step sent = Step.NONE;
        private Step received = Step.NONE;
        private @Nullable String loss;

        Leg(String transport, Endpoint endpoint) {
            this.transport = transport;
            this.endpoint = endpoint;
        }

        private void probe() {
            if (sent == Step.NONE && endpoint.claim(Math.min(PROBE_BYTES, endpoint.maxPayload())) != FULL) {
                endpoint.commit(0, Frame.word1(Frame.PROBE), 0);
                sent = Step.PROBED;
            }
        }

        private void confirm(String reason) {
            byte[] text = reason.getBytes(UTF_8);
            text = Arrays.copyOf(text, Math.min(text.length, endpoint.maxPayload()));
            long at = sent == Step.PROBED ? endpoint.claim(text.length) : FULL;
            if (at != FULL) {
                MemorySegment.copy(text, 0, endpoint.memory(), ValueLayout.JAVA_BYTE, at, text.length);
                endpoint.commit(0, Frame.word1(Frame.CONFIRM), 0);
                sent = Step.CONFIRMED;
            }
        }

        private boolean isAgreed() {
            return sent == Step.CONFIRMED && received == Step.CONFIRMED;
        }
    }

    final Peer peer;
    final Leg primary;
    final Leg secondary;
    private final Fallbacks owner;

    /** Whether the user asked for the primary by name. The peer is then lost where it would fall back. */
    private final boolean named;

    private @Nullable Leg agreed;
    private boolean started;
    private boolean over;
    private long patienceNanos;
    private long waitedNanos;
    private long sincePeerRanNanos;

    /** Why this rank has given the primary up, once it has. */
    private @Nullable String ownReason;

    private String peersReason = "";

    FallbackEndpoint(Fallbacks owner, Peer peer, Leg primary, Leg secondary, boolean named) {
        this.owner = owner;
        this.peer = peer;
        this.primary = primary;
        this.secondary = secondary;
        this.named = named;
    }

    /** Control frames are cut to this length as they are queued, so it suits both transports. */
    @Override
    public int maxPayload() {
        return Math.min(primary.endpoint.maxPayload(), secondary.endpoint.maxPayload());
    }

    @Override
    public int eagerLimit() {
        return primary.endpoint.eagerLimit();
    }

    @Override
    public long claim(int length) {
        start();
        return FULL;
    }

    @Override
    public MemorySegment memory() {
        throw new IllegalStateException("No claim stands.");
    }

    @Override
    public void commit(long word0, long word1, long word2) {
        throw new IllegalStateException("No claim stands.");
    }

    @Override
    public boolean hasOpenStream() {
        return primary.endpoint.hasOpenStream() || secondary.endpoint.hasOpenStream();
    }

    @Override
    public void abandon() {
        over = true;
        primary.endpoint.abandon();
        secondary.endpoint.abandon();
    }

    @Override
    public String obstacle() {
        return primary.loss != null ? primary.loss : primary.transport + ": " + primary.endpoint.obstacle();
    }

    /** Takes a PROBE or a CONFIRM, and returns false if it is out of turn. */
    boolean received(String transport, int type, MemorySegment payload) {
        Leg leg = leg(transport);
        if (leg.received != (type == Frame.PROBE ? Step.NONE : Step.PROBED)) {
            return false;
        }
        leg.received = type == Frame.PROBE ? Step.PROBED : Step.CONFIRMED;
        if (secondary.received == Step.CONFIRMED && leg == secondary) {
            peersReason = new String(payload.toArray(ValueLayout.JAVA_BYTE), UTF_8);
        }
        start();
        return true;
    }

    /** Notes that a transport has lost the peer, and returns whether that is the one in use. */
    boolean lost(String transport, String reason) {
        Leg leg = leg(transport);
        leg.loss = reason;
        start();
        return leg == agreed;
    }

    /** Sends what is due after so much more time, and returns whether the agreement is still under way. */
    boolean advance(long nanos) {
        if (over) {
            return false;
        }
        waitedNanos += nanos;
        sincePeerRanNanos += secondary.received == Step.NONE ? 0 : nanos;
        if (ownReason == null && mustGiveUpPrimary()) {
            ownReason = obstacle();
        }
        if (ownReason == null) {
            primary.probe();
            if (primary.received != Step.NONE) {
                primary.confirm("");
            }
        } else if (named || secondary.loss != null) {
            over = true;
            owner.lose(peer, named ? ownReason + "; it was asked for by name" : ownReason + "; " + secondary.loss);
            return false;
        }
        if (!primary.isAgreed()) {
            advanceSecondary();
        }
        if (primary.isAgreed() || secondary.isAgreed()) {
            agree(primary.isAgreed() ? primary : secondary);
        }
        return !over;
    }

    private boolean mustGiveUpPrimary() {
        return secondary.received == Step.CONFIRMED
                || (primary.sent != Step.CONFIRMED && (primary.loss != null || sincePeerRanNanos > patienceNanos));
    }

    private void advanceSecondary() {
        if (primary.loss != null || secondary.received != Step.NONE || waitedNanos > patienceNanos / 3) {
            secondary.probe();
        }
        if (ownReason != null) {
            secondary.confirm(ownReason);
        }
    }

    private void agree(Leg leg) {
        agreed = leg;
        over = true;
        peer.out.use(leg.endpoint);
        if (leg == primary) {
            secondary.endpoint.abandon();
            owner.connected();
        } else {
            primary.endpoint.abandon();
            owner.fellBack(this, String.valueOf(ownReason), peersReason);
        }
        if (leg.loss != null) {
            owner.lose(peer, leg.loss);
        }
    }

    private void start() {
        if (!started) {
            started = true;
            patienceNanos = owner.begin(this);
        }
    }

    private Leg leg(String transport) {
        return transport.equals(primary.transport) ? primary : secondary;
    }
}
