import dev.tutti.Collective.Kind;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.base.algorithm.AlgorithmCatalogue;
import dev.tutti.base.execution.Decision;
import dev.tutti.base.execution.ScheduledModule;
import dev.tutti.coll.*;
import java.util.List;
import java.util.Set;
import org.slf4j.LoggerFactory;

/** Runs built-in algorithms, with options of its choice, over a channel of its own that logs the bytes of each call. */
public final class MeteredAllreduce implements CollComponent {
    @Override
    public String name() {
        return "metered";
    }

    @Override
    public String description() {
        return "Logs the bytes that each allreduce sends.";
    }

    @Override
    public Offer query(CollQuery query) {
        if (query.remoteSize() > 0) {
            return Offer.decline("this is an intercommunicator");
        }
        return Offer.of(70, Set.of(Kind.ALLREDUCE), MeteredAllreduce::module);
    }

    @Override
    public Handling explain(CollQuery query, Shape shape) {
        Decision decision = decide(shape);
        return Handling.scheduled(decision.algorithm(), decision.options(), List.of());
    }

    private static Decision decide(Shape shape) {
        Algorithm ring = AlgorithmCatalogue.named(Kind.ALLREDUCE, "segmented_ring");
        return ring.obstacle(shape).isEmpty()
                ? new Decision(ring, Options.DEFAULT.withSegmentSize(64 << 10))
                : new Decision(AlgorithmCatalogue.named(Kind.ALLREDUCE, "recursive_doubling"), Options.DEFAULT);
    }

    private static CollModule module(CollContext context) {
        ScheduledModule executor = new ScheduledModule(context, MeteredAllreduce::decide);
        return call -> executor.prepare(call, new MeteredChannel(context.open(call)));
    }

    private static final class MeteredChannel implements Channel {
        private final Channel messages;
        private long sent;

        MeteredChannel(Channel messages) {
            this.messages = messages;
        }

        @Override
        public void send(Data data, long offset, long length, int peer) {
            sent += length;
            messages.send(data, offset, length, peer);
        }

        @Override
        public void receive(Data data, long offset, long length, int peer) {
            messages.receive(data, offset, length, peer);
        }

        @Override
        public void receiveReduce(
                Op op,
                Datatype type,
                boolean incomingOnLeft,
                Data own,
                long ownOffset,
                Data target,
                long targetOffset,
                long length,
                int peer) {
            messages.receiveReduce(op, type, incomingOnLeft, own, ownOffset, target, targetOffset, length, peer);
        }

        @Override
        public boolean idle() {
            return messages.idle();
        }

        @Override
        public Data scratch(long bytes) {
            return messages.scratch(bytes);
        }

        @Override
        public void close() {
            messages.close();
            LoggerFactory.getLogger(MeteredAllreduce.class).info("An allreduce sent {} B", sent);
        }
    }
}
