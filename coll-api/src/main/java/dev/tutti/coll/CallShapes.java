package dev.tutti.coll;

import dev.tutti.Blocks;
import dev.tutti.Collective;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import org.jspecify.annotations.Nullable;

/** Derives the {@link Shape} of a call from its arguments. */
final class CallShapes {
    private CallShapes() {}

    static Shape of(Collective call, Membership membership) {
        Shape shape = Shape.of(call.kind(), membership.size(), 0)
                .withRank(membership.rank())
                .withRemoteSize(membership.remoteSize())
                .withRoot(call instanceof Collective.Rooted rooted ? rooted.root() : 0)
                .withInPlace(call.inPlace());
        if (membership.topology().isPresent()) {
            shape = shape.withTopology(membership.topology().get());
        }
        int inputs = shape.inputBlocks();
        int outputs = shape.outputBlocks();
        if (call instanceof Collective.Reduction reduction && inputs + outputs > 0) {
            Op op = reduction.op();
            shape = shape.withOp(op.unit((inputs > 0 ? call.input() : call.output()).type()), op.isCommutative());
            Datatype primitive = call.primitive().orElse(null);
            if (primitive != null && membership.remoteSize() == 0) {
                shape = shape.withPrimitive(primitive);
            }
        }
        long[] sent = sizes(call.input(), call.inputBlocks(), inputs);
        long[] received = sizes(call.output(), call.outputBlocks(), outputs);
        return shape.inPlace()
                ? shape.withBlocks(inputs > outputs ? sent : received)
                : shape.withBlocks(sent, received);
    }

    private static long[] sizes(Data data, @Nullable Blocks blocks, int count) {
        if (blocks == null || count == 0) {
            return new long[] {count == 0 ? 0 : data.bytes() / count};
        }
        long[] sizes = new long[count];
        for (int block = 0; block < count; block++) {
            sizes[block] = blocks.bytes(block);
        }
        return sizes;
    }
}
