package dev.tutti.runtime.messaging;

import dev.tutti.runtime.membership.Clock;
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.membership.Uptime;
import java.util.List;

/**
 * Detects a broken link between two ranks that both still reach the coordinator. Once a pair has exchanged a frame,
 * each sends a heartbeat whenever it has sent nothing for a while, so silence means a broken link. It reads only the
 * frame counts that messaging keeps anyway.
 */
final class LinkWatch {
    private static final class Watched {
        final Peer peer;
        long received;
        long sent;
        long sinceReceived;
        long sinceSent;

        Watched(Peer peer) {
            this.peer = peer;
            peer.overNetwork = true;
        }
    }

    private final Watched[] links;
    private final HeartbeatTimeouts silence;
    private final PeerDepartures departures;
    private final Uptime uptime = new Uptime(Clock.SYSTEM);
    private long lastTick;

    LinkWatch(List<Peer> peers, HeartbeatTimeouts silence, PeerDepartures departures) {
        links = peers.stream().map(Watched::new).toArray(Watched[]::new);
        this.silence = silence;
        this.departures = departures;
    }

    void tick() {
        long now = uptime.millis(silence);
        long millis = now - lastTick;
        lastTick = now;
        for (Watched link : links) {
            Peer peer = link.peer;
            boolean inUse = peer.framesReceived > 0 || peer.out.frames() > 0 || peer.out.isBusy() || peer.hasLeft();
            if (inUse && peer.gone == null && !peer.unreachable) {
                checkReceived(link, millis);
                sendHeartbeatIfDue(link, millis);
            }
        }
    }

    private void checkReceived(Watched link, long millis) {
        link.sinceReceived = link.received == link.peer.framesReceived ? link.sinceReceived + millis : 0;
        link.received = link.peer.framesReceived;
        if (link.sinceReceived >= silence.overdue()) {
            Outbound out = link.peer.out;
            String cause = out.frames() == 0 && out.isBusy()
                    ? ", and never connected: " + out.endpoint().obstacle()
                    : "";
            departures.lost(link.peer, "the link " + silence.exceeded() + cause);
        }
    }

    private void sendHeartbeatIfDue(Watched link, long millis) {
        Outbound out = link.peer.out;
        link.sinceSent = link.sent == out.frames() ? link.sinceSent + millis : 0;
        link.sent = out.frames();
        if (link.sinceSent >= silence.interval() && !link.peer.hasLeft()) {
            link.sinceSent = 0;
            out.heartbeat();
            link.peer.heartbeatsSent++;
        }
    }
}
