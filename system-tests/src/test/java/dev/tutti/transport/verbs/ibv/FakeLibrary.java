package dev.tutti.transport.verbs.ibv;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tutti.transport.verbs.ibv.FakeFabric.Card;
import dev.tutti.transport.verbs.ibv.Structs.AhAttr;
import dev.tutti.transport.verbs.ibv.Structs.AsyncEvent;
import dev.tutti.transport.verbs.ibv.Structs.Context;
import dev.tutti.transport.verbs.ibv.Structs.DeviceAttr;
import dev.tutti.transport.verbs.ibv.Structs.GidEntry;
import dev.tutti.transport.verbs.ibv.Structs.PortAttr;
import dev.tutti.transport.verbs.ibv.Structs.QpInitAttr;
import dev.tutti.transport.verbs.ibv.Structs.RecvWr;
import dev.tutti.transport.verbs.ibv.Structs.Sge;
import dev.tutti.transport.verbs.ibv.Structs.Wc;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/** One rank's libibverbs on a {@link FakeFabric}. Calls of libc are real. */
@SuppressWarnings("restricted")
final class FakeLibrary extends Library {
    private static final int EINVAL = 22;
    private static final int ENOMEM = 12;
    private static final int EOPNOTSUPP = 95;
    private static final int EFD_SEMAPHORE = 1;

    record Completion(long id, int status, int opcode, long length, long immediate, int queuePair) {}

    record Buffer(long id, long address) {}

    /** An {@code ibv_ah_attr}. */
    record Destination(long lid, boolean global) {
        Destination(MemorySegment attributes) {
            this(AhAttr.DLID.get(attributes), AhAttr.IS_GLOBAL.get(attributes) != 0);
        }
    }

    /** A completion queue. */
    final class Completions {
        final Queue<Completion> entries = new ArrayDeque<>();
        private final long capacity;
        private boolean armed;

        Completions(long capacity) {
            this.capacity = capacity;
        }

        void add(Completion completion) {
            entries.add(completion);
            if (entries.size() > capacity) {
                fabric.mistakes.add("a completion queue overran");
            }
            if (armed) {
                armed = false;
                call("eventfd_write", channel, 1);
            }
        }
    }

    final FakeFabric fabric;
    final int rank;
    final Queue<Buffer> receives = new ArrayDeque<>();
    final Set<Long> keys = new HashSet<>();

    private final Arena arena = Arena.ofAuto();
    private final List<Card> cards;
    private final Map<Long, Object> objects = new HashMap<>();
    private final Map<Field, Long> provider = new HashMap<>();
    private final Queue<Long> lastWqeEvents = new ArrayDeque<>();
    private long channel;
    private long asyncEvents;

    FakeLibrary(FakeFabric fabric, int rank) {
        super(Linker.nativeLinker().defaultLookup());
        this.fabric = fabric;
        this.rank = rank;
        cards = fabric.cards.apply(rank);
        for (Field function : List.of(
                Context.OPS__POLL_CQ, Context.OPS__REQ_NOTIFY_CQ, Context.OPS__POST_SRQ_RECV, Context.OPS__POST_SEND)) {
            provider.put(function, stub(function));
        }
    }

    static MemorySegment at(long address) {
        return MemorySegment.ofAddress(address).reinterpret(1 << 30);
    }

    long lid() {
        return rank + 1L;
    }

    <T> T object(long handle, Class<T> type) {
        return type.cast(objects.get(handle));
    }

    void lastWqeReached(long queuePair) {
        lastWqeEvents.add(queuePair);
        call("eventfd_write", asyncEvents, 1);
    }

    @Override
    Result invoke(String function, long... arguments) {
        if (!function.contains("ibv_")) {
            return super.invoke(function, arguments);
        }
        synchronized (fabric) {
            long value = run(function, arguments);
            return value < 0 ? new Result(0, (int) -value) : new Result(value, 0);
        }
    }

    /** Returns the function's result, or minus errno where it would return null. */
    private long run(String function, long[] a) {
        switch (function) {
            case "ibv_get_device_list" -> {
                at(a[0]).set(JAVA_INT, 0, cards.size());
                return arena.allocateFrom(
                                JAVA_LONG, cards.stream().mapToLong(this::make).toArray())
                        .address();
            }
            case "ibv_get_device_name" -> {
                return arena.allocateFrom(object(a[0], Card.class).name()).address();
            }
            case "ibv_wc_status_str" -> {
                return arena.allocateFrom("error").address();
            }
            case "ibv_open_device" -> {
                long context = make(objects.get(a[0]));
                provider.forEach((member, address) -> member.set(at(context), address));
                Context.ASYNC_FD.set(at(context), call("eventfd", 0, EFD_SEMAPHORE));
                return context;
            }
            case "ibv_close_device" -> call("close", Context.ASYNC_FD.at(a[0]));
            case "_ibv_query_gid_table" -> {
                GidEntry.GID.in(at(a[1])).asByteBuffer().putLong(0xfe80L << 48).putLong(lid());
                GidEntry.PORT_NUM.set(at(a[1]), 1);
                return 1;
            }
            case "ibv_query_port" -> describePort(object(a[0], Card.class), at(a[2]));
            case "ibv_query_pkey" ->
                at(a[3]).asByteBuffer()
                        .putShort(object(a[0], Card.class)
                                .partitionKeys()
                                .get((int) a[2])
                                .shortValue());
            case "ibv_query_device" -> {
                for (Field limit : List.of(
                        DeviceAttr.MAX_QP_WR,
                        DeviceAttr.MAX_CQE,
                        DeviceAttr.MAX_SRQ_WR,
                        DeviceAttr.MAX_QP_RD_ATOM,
                        DeviceAttr.MAX_QP_INIT_RD_ATOM)) {
                    limit.set(at(a[1]), 1 << 15);
                }
            }
            case "ibv_alloc_pd" -> {
                asyncEvents = Context.ASYNC_FD.at(a[0]);
                return make(objects.get(a[0]));
            }
            case "ibv_create_comp_channel" -> {
                long handle = make(function);
                channel = call("eventfd", 0, EFD_SEMAPHORE);
                Structs.CompChannel.FD.set(at(handle), channel);
                return handle;
            }
            case "ibv_destroy_comp_channel" -> call("close", channel);
            case "ibv_get_cq_event" -> call("eventfd_read", channel, a[2]);
            case "ibv_get_async_event" -> {
                call("eventfd_read", asyncEvents, a[1]);
                AsyncEvent.ELEMENT__QP.set(at(a[1]), lastWqeEvents.remove());
                AsyncEvent.EVENT_TYPE.set(at(a[1]), Constants.EVENT_QP_LAST_WQE_REACHED);
            }
            case "ibv_create_cq" -> {
                return make(new Completions(a[1]));
            }
            case "ibv_create_srq" -> {
                receives.clear();
                return make(function);
            }
            case "ibv_reg_mr" -> {
                long handle = make(function);
                Structs.Mr.LKEY.set(at(handle), ++fabric.lastNumber);
                Structs.Mr.RKEY.set(at(handle), fabric.lastNumber);
                keys.add((long) fabric.lastNumber);
                return handle;
            }
            case "ibv_dereg_mr" -> keys.remove(Structs.Mr.LKEY.at(a[0]));
            case "ibv_create_ah" -> {
                Destination to = new Destination(at(a[1]));
                return object(a[0], Card.class).needsGrh() && !to.global() ? -EINVAL : make(to);
            }
            case "ibv_create_qp" -> {
                return createQueuePair(object(a[0], Card.class), at(a[1]));
            }
            case "ibv_modify_qp" -> {
                return object(a[0], FakeQueuePair.class).modify(at(a[1])) ? 0 : EINVAL;
            }
            case "ibv_destroy_qp" -> object(a[0], FakeQueuePair.class).destroy();
            default -> {}
        }
        return 0;
    }

    private void describePort(Card card, MemorySegment port) {
        PortAttr.STATE.set(port, Constants.PORT_ACTIVE);
        PortAttr.ACTIVE_MTU.set(port, 5);
        PortAttr.MAX_MSG_SZ.set(port, 1 << 30);
        PortAttr.LID.set(port, lid());
        PortAttr.ACTIVE_WIDTH.set(port, 2);
        PortAttr.ACTIVE_SPEED.set(port, card.speed());
        PortAttr.PKEY_TBL_LEN.set(port, card.partitionKeys().size());
        PortAttr.FLAGS.set(port, card.needsGrh() ? Constants.QPF_GRH_REQUIRED : 0);
    }

    private long createQueuePair(Card card, MemorySegment attributes) {
        boolean reliable = QpInitAttr.QP_TYPE.get(attributes) == Constants.QPT_RC;
        if (!reliable && !card.hasDatagrams()) {
            return -EOPNOTSUPP;
        } else if (reliable
                && fabric.reliableQueuePairs(rank) >= fabric.queuePairLimits.getOrDefault(rank, Integer.MAX_VALUE)) {
            fabric.refusals++;
            return -ENOMEM;
        }
        long handle = make(card);
        objects.put(handle, new FakeQueuePair(this, card, handle, attributes));
        return handle;
    }

    private long make(Object object) {
        long handle = arena.allocate(512, Long.BYTES).address();
        objects.put(handle, object);
        return handle;
    }

    private long stub(Field function) {
        try {
            MethodHandle method = MethodHandles.lookup()
                    .bind(
                            this,
                            "provide",
                            MethodType.methodType(int.class, Field.class, long.class, long.class, long.class));
            return Linker.nativeLinker()
                    .upcallStub(
                            method.bindTo(function),
                            FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                            arena)
                    .address();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    @SuppressWarnings("UnusedMethod") // The target of the provider's functions.
    private int provide(Field function, long handle, long second, long third) {
        synchronized (fabric) {
            try {
                if (function.equals(Context.OPS__POLL_CQ)) {
                    return poll(object(handle, Completions.class), second, third);
                } else if (function.equals(Context.OPS__REQ_NOTIFY_CQ)) {
                    object(handle, Completions.class).armed = true;
                } else if (function.equals(Context.OPS__POST_SEND)) {
                    object(handle, FakeQueuePair.class).post(at(second));
                } else {
                    receives.add(new Buffer(RecvWr.WR_ID.at(second), Sge.ADDR.at(RecvWr.SG_LIST.at(second))));
                    fabric.advance();
                }
                return 0;
            } catch (RuntimeException e) {
                // It would end the JVM if it left the upcall.
                fabric.mistakes.add(e.toString());
                return -1;
            }
        }
    }

    private int poll(Completions queue, long most, long array) {
        for (FakeQueuePair pair : fabric.queuePairs.values()) {
            if (pair.owner == this) {
                pair.timePasses();
            }
        }
        int count = 0;
        while (count < most && !queue.entries.isEmpty()) {
            Completion completion = queue.entries.remove();
            MemorySegment entry = at(array + (long) count++ * Wc.SIZE);
            Wc.WR_ID.set(entry, completion.id());
            Wc.STATUS.set(entry, completion.status());
            Wc.OPCODE.set(entry, completion.opcode());
            Wc.BYTE_LEN.set(entry, completion.length());
            Wc.IMM_DATA.set(entry, completion.immediate());
            Wc.QP_NUM.set(entry, completion.queuePair());
        }
        return count;
    }
}
