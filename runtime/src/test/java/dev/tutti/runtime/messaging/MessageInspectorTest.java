package dev.tutti.runtime.messaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.Selector;
import org.junit.jupiter.api.Test;

class MessageInspectorTest {
    /** With no frame on its way, ranks that all wait are failed for a deadlock. */
    @Test
    void aFirstFrameThatCannotLeaveYetCountsAsOnItsWay() throws IOException {
        try (Selector selector = Selector.open()) {
            MessageLayer messages = LoneRank.of(selector, 2, _ -> {}).messages();
            MessageInspector inspector = new MessageInspector(messages, 2);
            assertThat(inspector.framesSent()).isZero();

            messages.peer(1).out.control(Frame.CREDIT, 0, 0);
            assertThat(inspector.framesSent()).isOne();

            assertThat(messages.push()).isTrue();
            assertThat(inspector.framesSent()).isOne();
        }
    }
}
