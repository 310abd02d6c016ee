package dev.tutti.spark;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class TuttiSparkTest {
    @Test
    void outsideABarrierStageJoiningSaysWhatToDo() {
        assertThatThrownBy(TuttiSpark::join).hasMessageContaining("TuttiSpark.mapPartitions");
    }
}
