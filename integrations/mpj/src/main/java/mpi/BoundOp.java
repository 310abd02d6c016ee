package mpi;

import dev.tutti.Data;

/** One of Tutti's ops, with the count and datatype as which it must see a buffer. */
record BoundOp(dev.tutti.Op op, long count, dev.tutti.Datatype layout) {
    /** MINLOC or MAXLOC, on values that are each followed by their index. */
    static BoundOp ofPairs(dev.tutti.Op op, int count, Datatype type) {
        if (!type.dense || type.size % 2 != 0) {
            throw needsPairs(op);
        }
        long pairs = (long) count * type.size / 2;
        return switch (type.base) {
            case INT -> new BoundOp(op, pairs, dev.tutti.Datatype.INT_INT);
            case LONG -> new BoundOp(op, pairs, dev.tutti.Datatype.LONG_LONG);
            case FLOAT -> new BoundOp(op, pairs, dev.tutti.Datatype.FLOAT_FLOAT);
            case DOUBLE -> new BoundOp(op, pairs, dev.tutti.Datatype.DOUBLE_DOUBLE);
            case SHORT -> of(new ShortPairs(op == dev.tutti.Op.MAXLOC), true, Datatype.narrow(pairs), MPI.SHORT2);
            default -> throw needsPairs(op);
        };
    }

    /** Views all items as one element, which no algorithm splits: many functions treat their vector as one record. */
    static BoundOp of(User_function function, boolean commute, int count, Datatype type) {
        ElementType base = type.base;
        dev.tutti.Op op = dev.tutti.Op.of((ins, inOuts, vectors, whole) -> {
            int length = Datatype.narrow(ins.byteSize() / base.bytes);
            Object in = base.allocate(length);
            Object inOut = base.allocate(length);
            base.view(in, 0, length).unpack(ins);
            base.view(inOut, 0, length).unpack(inOuts);
            for (int vector = 0; vector < vectors; vector++) {
                int offset = Datatype.narrow((whole.origin(vectors) + vector * whole.extent()) / base.bytes);
                function.Call(in, offset, inOut, offset, count, type);
            }
            base.view(inOut, 0, length).pack(inOuts);
        });
        return new BoundOp(commute ? op.commutative() : op, 1, dev.tutti.Datatype.contiguous(count, type.layout));
    }

    Data view(Slice buffer) {
        return buffer.data().as(count, layout);
    }

    private static MPIException needsPairs(dev.tutti.Op op) {
        return new MPIException("MPI." + op + " needs pairs: MPI.SHORT2, INT2, LONG2, FLOAT2 or DOUBLE2.");
    }

    /** Tutti has no pair of shorts. */
    private static final class ShortPairs extends User_function {
        private final boolean greatest;

        ShortPairs(boolean greatest) {
            this.greatest = greatest;
        }

        @Override
        public void Call(Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype datatype) {
            short[] in = (short[]) invec;
            short[] inOut = (short[]) inoutvec;
            for (int pair = 0; pair < count; pair++) {
                int from = inoffset + 2 * pair;
                int to = inoutoffset + 2 * pair;
                if (in[from] == inOut[to] ? in[from + 1] < inOut[to + 1] : (in[from] > inOut[to]) == greatest) {
                    System.arraycopy(in, from, inOut, to, 2);
                }
            }
        }
    }
}
