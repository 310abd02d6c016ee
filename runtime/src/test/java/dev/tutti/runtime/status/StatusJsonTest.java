package dev.tutti.runtime.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.JobStatus;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class StatusJsonTest {
    @Test
    void everyComponentOfTheRecordsIsWrittenUnderItsNameInAscii() throws IOException {
        JobStatus.Rank rank = new JobStatus.Rank(
                0,
                JobStatus.State.WAITING,
                "",
                List.of(new JobStatus.Call("a message", List.of(1, 2), "the \"µ\" thread", "App.java:3", 12)),
                List.of(new JobStatus.Unmatched(1, 7, 1L << 32, "the world")),
                List.of("barrier"));

        assertThat(StatusJson.of(new JobStatus(List.of(rank), List.of(0, 1), List.of("a\nb"))))
                .isEqualTo("""
                        {"ranks":[{"rank":0,"state":"waiting","detail":"",\
                        "pending":[{"description":"a message","waitsFor":[1,2],\
                        "thread":"the \\"\\u00B5\\" thread","source":"App.java:3","millis":12}],\
                        "unmatched":[{"source":1,"tag":7,"bytes":4294967296,"communicator":"the world"}],\
                        "lastCollectives":["barrier"]}],"cycle":[0,1],"findings":["a\\nb"]}""");
    }
}
