package mpi;

import java.nio.ByteBuffer;

/** A reduction of the program's own, which sets {@code inOut} to {@code in op inOut}. Override one of the two methods. */
public abstract class UserFunction {
    /** Makes one. */
    public UserFunction() {}

    /** Combines elements that are given as arrays of the datatype's base type. */
    public void call(Object inVec, Object inOutVec, int count, Datatype datatype) throws MPIException {
        throw new UnsupportedOperationException(getClass().getName() + " must override one of the methods call.");
    }

    /** Combines elements in buffers of native byte order. Unless overridden, it copies them for the other method. */
    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) throws MPIException {
        Object results = datatype.base.toArray(inOut);
        call(datatype.base.toArray(in), results, count, datatype);
        BufferViews.whole(results).copyTo(BufferViews.whole(inOut));
    }
}
