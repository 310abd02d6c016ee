package mpi;

import dev.tutti.Data;
import java.util.List;

/** The memory that one message is received into, and what is left to do once it has come. */
sealed interface ReceiveBuffer {
    Data data();

    Status finish(dev.tutti.Status arrived);

    static ReceiveBuffer of(Slice buffer, ObjectMessages objectMessages) {
        if (buffer.type().holdsObjects()) {
            return new OfObjects(buffer.clipped(), objectMessages);
        }
        if (buffer.type().base == ElementType.PACKED && buffer.array() instanceof mpjbuf.Buffer packed) {
            return new OfPacked(packed, Math.max(buffer.count(), packed.getCapacity()));
        }
        return new OfPrimitives(buffer.clipped().data(), buffer);
    }

    record OfPrimitives(Data data, Slice buffer) implements ReceiveBuffer {
        @Override
        public Status finish(dev.tutti.Status arrived) {
            return new Status(arrived).receivedInto(buffer);
        }
    }

    final class OfPacked implements ReceiveBuffer {
        private final mpjbuf.Buffer buffer;
        private final byte[] bytes;

        OfPacked(mpjbuf.Buffer buffer, int length) {
            this.buffer = buffer;
            bytes = new byte[length];
        }

        @Override
        public Data data() {
            return Data.of(bytes);
        }

        @Override
        public Status finish(dev.tutti.Status arrived) {
            buffer.clear();
            buffer.write(bytes, 0, (int) arrived.bytes());
            return new Status(arrived).measure(MPI.PACKED);
        }
    }

    final class OfObjects implements ReceiveBuffer {
        private final Slice buffer;
        private final ObjectMessages objectMessages;
        private final byte[] header;

        OfObjects(Slice buffer, ObjectMessages objectMessages) {
            Slice.checkDisjoint(List.of(buffer));
            this.buffer = buffer;
            this.objectMessages = objectMessages;
            header = ObjectMessages.newHeader(buffer.indexes().length);
        }

        @Override
        public Data data() {
            return Data.of(header);
        }

        @Override
        public Status finish(dev.tutti.Status arrived) {
            if (arrived.bytes() > 0) {
                buffer.store(Serialization.CODEC.decode(objectMessages.receive(header)));
            }
            return new Status(arrived).measure(buffer.type());
        }
    }
}
