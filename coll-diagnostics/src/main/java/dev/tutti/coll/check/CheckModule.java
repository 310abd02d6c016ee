package dev.tutti.coll.check;

import dev.tutti.Collective;
import dev.tutti.Data;
import dev.tutti.TuttiException;
import dev.tutti.coll.Channel;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.Task;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Holds each call back until this rank has compared its {@link CallDetails} with those of the rank before it. */
final class CheckModule implements CollModule {
    private final CollContext context;
    private final Duration warnAfter;
    private final Duration timeout;

    CheckModule(CollContext context) {
        this.context = context;
        warnAfter = context.parameters().get(CheckComponent.WARN_AFTER);
        timeout = context.parameters().get(CheckComponent.TIMEOUT);
        context.guardSends(new BufferGuard(context));
    }

    @Override
    public Task prepare(Collective call) {
        return context.size() == 1 || context.remoteSize() > 0 ? context.below().prepare(call) : new Checked(call);
    }

    private final class Checked implements Task {
        private final int previous = Math.floorMod(context.rank() - 1, context.size());
        private final byte[] received = new byte[CallDetails.BYTES];
        private final CallDetails own;
        private final Channel channel;
        private final Task below;
        private boolean comparing;
        private boolean warned;
        private long begun;

        Checked(Collective call) {
            own = CallDetails.of(call, context.form(), context.rank());
            // The channel carries the call's signature, so the runtime reports all that this can tell.
            channel = context.open(call);
            below = context.below().prepare(call);
        }

        @Override
        public void start() {
            comparing = true;
            warned = false;
            begun = System.nanoTime();
            channel.send(Data.of(own.encode()), 0, CallDetails.BYTES, (context.rank() + 1) % context.size());
            channel.receive(Data.of(received), 0, CallDetails.BYTES, previous);
        }

        @Override
        public boolean test() {
            if (comparing) {
                if (!channel.idle()) {
                    checkTime();
                    return false;
                }
                comparing = false;
                compare(CallDetails.decode(received));
                below.start();
            }
            return below.test();
        }

        @Override
        public Optional<String> awaited() {
            return comparing ? Optional.of(missing()) : below.awaited();
        }

        @Override
        public void close() {
            channel.close();
            below.close();
        }

        private void compare(CallDetails theirs) {
            Optional<String> difference = own.difference(theirs);
            if (difference.isPresent()) {
                throw new TuttiException("Ranks " + previous + " and " + context.rank() + " of "
                        + context.communicatorName() + " differ in " + difference.get() + "."
                        + "\n  rank " + previous + ": " + theirs.text()
                        + "\n  rank " + context.rank() + ": " + own.text());
            }
        }

        private void checkTime() {
            long waited = System.nanoTime() - begun;
            if (!timeout.isZero() && waited >= timeout.toNanos()) {
                throw new TuttiException("Gave up after " + timeout.toMillis()
                        + " ms (coll_check_timeout) of waiting for " + missing() + ".");
            }
            if (!warned && waited >= warnAfter.toNanos()) {
                warned = true;
                LoggerFactory.getLogger(CheckComponent.class)
                        .warn("Still waiting after {} ms for {}.", warnAfter.toMillis(), missing());
            }
        }

        private String missing() {
            return "rank " + previous + " of " + context.communicatorName() + " to arrive at the " + own.text();
        }
    }
}
