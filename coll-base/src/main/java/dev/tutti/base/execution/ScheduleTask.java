package dev.tutti.base.execution;

import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.base.execution.MessageStep.Transfer;
import dev.tutti.coll.Channel;
import dev.tutti.coll.Region;
import dev.tutti.coll.Region.Buffer;
import dev.tutti.coll.Step;
import dev.tutti.coll.Task;
import dev.tutti.jit.NotInlined;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs a plan over a channel. Running allocates nothing, and a closed task serves a later call. */
final class ScheduleTask implements Task {
    private static final int MOST_POOLED = 16;
    private static final Data NOTHING = Data.empty();

    private final ArrayDeque<ScheduleTask> pool;
    private @Nullable Plan plan;
    private @Nullable Channel channel;
    private @Nullable Op op;
    private Datatype type = Datatype.BYTE;
    private Data input = NOTHING;
    private Data output = NOTHING;
    private Data scratch = NOTHING;

    private int next;
    private long round;
    private boolean posted;
    private boolean staged;

    ScheduleTask(ArrayDeque<ScheduleTask> pool) {
        this.pool = pool;
    }

    void bind(Plan plan, Channel channel, Data input, Data output, @Nullable Op op, Datatype type) {
        this.plan = plan;
        this.channel = channel;
        this.input = input;
        this.output = output;
        this.op = op;
        this.type = type;
    }

    @Override
    public void start() {
        next = 0;
        round = 0;
        posted = false;
        if (Objects.requireNonNull(plan).scratchBytes > 0) {
            borrowScratch();
        }
        test();
    }

    @Override
    public String algorithm() {
        return Objects.requireNonNull(plan).algorithm;
    }

    @Override
    @NotInlined
    public boolean test() {
        Object[] actions = Objects.requireNonNull(plan).actions;
        for (; next < actions.length; next++) {
            if (actions[next] instanceof MessageStep messages) {
                if (!advance(messages, Objects.requireNonNull(channel))) {
                    return false;
                }
            } else if (actions[next] instanceof Step.Copy copy) {
                Region target = copy.target();
                data(copy.source()).copyTo(copy.source().offset(), data(target), target.offset(), target.length());
            } else {
                reduce((Step.Reduce) actions[next]);
            }
        }
        return true;
    }

    @Override
    @NotInlined
    public void close() {
        Channel open = channel;
        if (open == null) {
            return;
        }
        channel = null;
        input = NOTHING;
        output = NOTHING;
        scratch = NOTHING;
        op = null;
        open.close();
        if (pool.size() < MOST_POOLED) {
            pool.addLast(this);
        }
    }

    private boolean advance(MessageStep messages, Channel channel) {
        for (; round < messages.rounds; round++) {
            if (!posted) {
                post(messages, channel);
                posted = true;
            }
            if (!channel.idle()) {
                return false;
            }
            posted = false;
            if (staged) {
                unstage(messages);
            }
        }
        round = 0;
        return true;
    }

    @NotInlined
    private void post(MessageStep messages, Channel channel) {
        for (Transfer send : messages.sends) {
            long from = messages.progress(send, round);
            if (from >= 0) {
                channel.send(
                        data(send.region()), send.region().offset() + from, messages.length(send, from), send.peer());
            }
        }
        // Short sends have ended by now, and then their bytes may be overwritten at once.
        staged = messages.overwrites && !channel.idle();
        if (staged) {
            borrowScratch();
        }
        for (Transfer receive : messages.receives) {
            long from = messages.progress(receive, round);
            if (from >= 0) {
                post(receive, from, messages.length(receive, from), channel);
            }
        }
    }

    @NotInlined
    private void post(Transfer receive, long from, long length, Channel channel) {
        Region target = receive.region();
        Region own = receive.own();
        if (staged && receive.staging() != MessageStep.NEVER_STAGED) {
            channel.receive(scratch, receive.staging(), length, receive.peer());
        } else if (own == null) {
            channel.receive(data(target), target.offset() + from, length, receive.peer());
        } else {
            channel.receiveReduce(
                    op(),
                    type,
                    receive.incomingOnLeft(),
                    data(own),
                    own.offset() + from,
                    data(target),
                    target.offset() + from,
                    length,
                    receive.peer());
        }
    }

    @NotInlined
    private void unstage(MessageStep messages) {
        for (Transfer receive : messages.receives) {
            long from = messages.progress(receive, round);
            if (from < 0 || receive.staging() == MessageStep.NEVER_STAGED) {
                continue;
            }
            long length = messages.length(receive, from);
            Data target = data(receive.region());
            long offset = receive.region().offset() + from;
            Region own = receive.own();
            if (own == null) {
                scratch.copyTo(receive.staging(), target, offset, length);
            } else if (receive.incomingOnLeft()) {
                op().apply(type, scratch, receive.staging(), data(own), own.offset() + from, target, offset, length);
            } else {
                op().apply(type, data(own), own.offset() + from, scratch, receive.staging(), target, offset, length);
            }
        }
    }

    @NotInlined
    private void reduce(Step.Reduce step) {
        Region left = step.left();
        Region right = step.right();
        Region target = step.target();
        op().apply(
                        type,
                        data(left),
                        left.offset(),
                        data(right),
                        right.offset(),
                        data(target),
                        target.offset(),
                        target.length());
    }

    /** Asks once for all that the plan may need, since asking for more would invalidate what it has. */
    private void borrowScratch() {
        if (scratch == NOTHING) {
            scratch = Objects.requireNonNull(channel).scratch(Objects.requireNonNull(plan).scratchAndStagingBytes);
        }
    }

    private Op op() {
        return Objects.requireNonNull(op, "the schedule reduces, but its collective has no op");
    }

    private Data data(Region region) {
        Buffer buffer = region.buffer();
        if (buffer == Buffer.OUTPUT) {
            return output;
        }
        return buffer == Buffer.INPUT ? input : scratch;
    }
}
