package dev.tutti.runtime.pointtopoint;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Status;
import dev.tutti.TruncationException;
import dev.tutti.TuttiException;
import dev.tutti.datatype.CodecSignature;
import dev.tutti.runtime.group.Members;
import dev.tutti.runtime.messaging.Primitives;
import dev.tutti.runtime.messaging.Receive;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.progress.WaitDependency;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of the program's receives, which takes any message that fits its buffer. */
public sealed class UserReceive extends Receive permits ValueReceive {
    private final Members members;
    private final String argument;
    private final int source;

    public UserReceive(ProgressEngine engine, Members members, Data target, String argument, int source) {
        super(engine);
        this.members = members;
        this.argument = argument;
        this.source = source;
        setBuffer(target, 0, target.isConfined());
    }

    /** Sets the buffer of a persistent receive again, since a receive drops its buffer when it ends. */
    void resetBuffer(Data target) {
        setBuffer(target, 0, false);
    }

    static String describe(Members members, int source, int tag) {
        return "a message from " + (source == Communicator.ANY_SOURCE ? "any rank" : "rank " + source) + " with "
                + (tag == Communicator.ANY_TAG ? "any tag" : "tag " + tag) + " on " + members.name();
    }

    @Override
    public Status status() {
        return isMatched() ? new Status(sourceRank(), tag, length) : Status.EMPTY;
    }

    @Override
    public String describe() {
        return describe(members, source, tag);
    }

    @Override
    public void addDependencies(List<WaitDependency> dependencies) {
        dependencies.add(
                isMatched() ? WaitDependency.other() : members.dependency(WaitDependency.Kind.RECEIVE, source, tag));
    }

    @Override
    protected void ended(@Nullable TuttiException cause) {
        if (cause == null && isMatched()) {
            engine.counters.bytes[operation] += length;
        }
    }

    @Override
    protected @Nullable TuttiException checkEnvelope(long messageLength, long signature) {
        boolean exactMatch = signature == data.type().primitives()
                && messageLength <= data.bytes()
                && CodecSignature.of(data.type()) == CodecSignature.NONE;
        return exactMatch ? null : mismatch(messageLength, signature);
    }

    private @Nullable TuttiException mismatch(long messageLength, long signature) {
        String wrongCodec = CodecSignature.refusal(signature, data.type());
        if (wrongCodec != null) {
            return new TuttiException(argument + ": " + message() + wrongCodec);
        }
        if (!Primitives.fit(Primitives.set(signature), Primitives.of(data))) {
            return new TuttiException(argument + ": holds " + data.type() + ", but " + message() + " holds "
                    + Primitives.names(Primitives.set(signature)) + ".");
        }
        if (messageLength > data.bytes()) {
            return new TruncationException(
                    argument + ": has room for " + Primitives.amount(data.bytes(), data) + ", but "
                            + message() + " has " + Primitives.amount(messageLength, Primitives.set(signature))
                            + ", and would be truncated. A probe tells its length.");
        }
        if (!Primitives.sameOrder(signature, Primitives.withOrder(data, 0, messageLength))) {
            return new TuttiException(argument + ": holds " + data.type() + ", but " + message() + " holds "
                    + Primitives.names(Primitives.set(signature))
                    + (Primitives.order(signature) == 0 ? " alone" : " in a different order")
                    + ". Both datatypes must list the same primitives in the same order.");
        }
        return null;
    }

    private int sourceRank() {
        return source == Communicator.ANY_SOURCE ? members.sourceOf(sender) : source;
    }

    private String message() {
        return "the message from rank " + sourceRank() + " with tag " + tag;
    }
}
