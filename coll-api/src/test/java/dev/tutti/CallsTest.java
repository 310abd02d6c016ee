package dev.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.call.Calls;
import java.util.List;
import org.junit.jupiter.api.Test;

class CallsTest {
    @Test
    void theQuickAccessorsAgreeWithTheInterface() {
        Data send = Data.of(new int[2]);
        Data receive = Data.of(new int[2]);
        for (Collective call : List.of(
                Collective.barrier(),
                Collective.bcast(send, 1),
                Collective.reduce(send, receive, Op.SUM, 2),
                Collective.reduce(send, null, Op.SUM, 3),
                Collective.allreduce(send, receive, Op.SUM),
                Collective.allgather(send, receive),
                Collective.alltoall(send, receive),
                Collective.gather(send, receive, 4))) {
            assertThat(Calls.kind(call)).isEqualTo(call.kind());
            assertThat(Calls.input(call)).isSameAs(call.input());
            assertThat(Calls.output(call)).isSameAs(call.output());
            assertThat(Calls.root(call)).isEqualTo(call instanceof Collective.Rooted rooted ? rooted.root() : 0);
        }
    }
}
