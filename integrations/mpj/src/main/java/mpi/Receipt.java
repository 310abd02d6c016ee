package mpi;

import dev.tutti.Data;
import java.util.List;

/** The memory that one message is received into, and what is left to do once it has come. */
sealed interface Receipt {
    Data room();

    Status finish(dev.tutti.Status arrived);

    static Receipt of(Slice buffer, ObjectMail mail) {
        if (buffer.type().holdsObjects()) {
            return new OfObjects(buffer.clipped(), mail);
        }
        if (buffer.type().base == Base.PACKED && buffer.array() instanceof mpjbuf.Buffer packed) {
            return new OfPacked(packed, Math.max(buffer.count(), packed.getCapacity()));
        }
        return new OfPrimitives(buffer.clipped().data(), buffer);
    }

    record OfPrimitives(Data room, Slice buffer) implements Receipt {
        @Override
        public Status finish(dev.tutti.Status arrived) {
            return new Status(arrived).receivedInto(buffer);
        }
    }

    final class OfPacked implements Receipt {
        private final mpjbuf.Buffer buffer;
        private final byte[] bytes;

        OfPacked(mpjbuf.Buffer buffer, int length) {
            this.buffer = buffer;
            bytes = new byte[length];
        }

        @Override
        public Data room() {
            return Data.of(bytes);
        }

        @Override
        public Status finish(dev.tutti.Status arrived) {
            buffer.clear();
            buffer.write(bytes, 0, (int) arrived.bytes());
            return new Status(arrived).measure(MPI.PACKED);
        }
    }

    final class OfObjects implements Receipt {
        private final Slice buffer;
        private final ObjectMail mail;
        private final byte[] ticket;

        OfObjects(Slice buffer, ObjectMail mail) {
            Slice.checkDisjoint(List.of(buffer));
            this.buffer = buffer;
            this.mail = mail;
            ticket = ObjectMail.roomForTicket(buffer.indexes().length);
        }

        @Override
        public Data room() {
            return Data.of(ticket);
        }

        @Override
        public Status finish(dev.tutti.Status arrived) {
            if (arrived.bytes() > 0) {
                buffer.store(Serialization.CODEC.decode(mail.collect(ticket)));
            }
            return new Status(arrived).measure(buffer.type());
        }
    }
}
