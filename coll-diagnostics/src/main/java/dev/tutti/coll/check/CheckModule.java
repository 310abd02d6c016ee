package dev.tutti.coll.check;

import dev.tutti.Collective;
import dev.tutti.coll.Channel;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.Form;
import dev.tutti.coll.Task;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Holds each call back until the ranks have compared theirs. */
final class CheckModule implements CollModule {
    private final CollContext context;
    private final Seats seats;
    private final Waiting.Limits limits;
    private long calls;

    CheckModule(CollContext context) {
        this.context = context;
        seats = Seats.of(context);
        limits = new Waiting.Limits(
                context.parameters().get(CheckComponent.WARN_AFTER),
                context.parameters().get(CheckComponent.TIMEOUT));
        context.guardSends(new BufferGuard(context));
        context.beforeCreation(Creation::new);
    }

    @Override
    public Task prepare(Collective call) {
        return new Checked(call, context.form(), ++calls);
    }

    // The channel of the real call would refuse a rank that makes another, before there is a table.
    private Channel openChannel() {
        return context.open(Collective.barrier());
    }

    private Comparison compare(Channel channel, long number, Statement statement, List<Claim> claims, byte[] body) {
        Waiting waiting = new Waiting(limits, "collective " + number + " on " + context.communicatorName());
        return seats.own() == Seats.CHAIR
                ? new Chair(channel, seats, waiting, statement, claims)
                : new Attendee(channel, seats, waiting, statement, body);
    }

    /** Finds that all ranks are making a communicator or a window. It uses up no number, as trace counts none for it. */
    private final class Creation implements Task {
        private final Channel channel = openChannel();
        private final byte[] body = Claim.encode(List.of());
        private final Comparison comparison =
                compare(channel, calls + 1, Statement.ofCreation(body.length), List.of(), body);

        @Override
        public void start() {}

        @Override
        public boolean test() {
            return comparison.passed();
        }

        @Override
        public Optional<String> awaited() {
            return Optional.of(comparison.awaited());
        }

        @Override
        public void close() {
            channel.close();
        }
    }

    private final class Checked implements Task {
        private final Collective call;
        private final Form form;
        private final long number;
        private final List<Claim> claims;
        private final Channel channel;
        private @Nullable Task below;
        private @Nullable Comparison comparison;

        Checked(Collective call, Form form, long number) {
            this.call = call;
            this.form = form;
            this.number = number;
            claims = Claims.of(call, context, seats);
            channel = openChannel();
            // Nothing is prepared during a blocking call, so the modules below need not hear of one that is wrong.
            below = form == Form.BLOCKING ? null : context.below().prepare(call);
        }

        @Override
        public void start() {
            byte[] body = Claim.encode(claims);
            comparison = compare(channel, number, Statement.of(call, form, seats, claims, body.length), claims, body);
        }

        @Override
        public boolean test() {
            if (comparison != null) {
                if (!comparison.passed()) {
                    return false;
                }
                comparison = null;
                if (below == null) {
                    below = context.below().prepare(call);
                }
                below.start();
            }
            return Objects.requireNonNull(below).test();
        }

        @Override
        public Optional<String> awaited() {
            if (comparison != null) {
                return Optional.of(comparison.awaited());
            }
            return below == null ? Optional.empty() : below.awaited();
        }

        @Override
        public void close() {
            channel.close();
            if (below != null) {
                below.close();
            }
        }
    }
}
