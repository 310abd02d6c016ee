package dev.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class GroupTest {
    private final Group first = Group.of(5, 1, 3);
    private final Group second = Group.of(3, 4, 5);

    @Test
    void setOperationsKeepTheFirstGroupsOrder() {
        assertThat(first.union(second).jobRanks()).containsExactly(5, 1, 3, 4);
        assertThat(first.intersection(second).jobRanks()).containsExactly(5, 3);
        assertThat(first.difference(second).jobRanks()).containsExactly(1);
    }

    @Test
    void ranksArePlacesInTheGroup() {
        assertThat(first.include(2, 0).jobRanks()).containsExactly(3, 5);
        assertThat(first.exclude(1).jobRanks()).containsExactly(5, 3);
        assertThat(first.translate(0, second)).hasValue(2);
        assertThat(first.translate(1, second)).isEmpty();
    }

    @Test
    void equalGroupsHaveTheSameOrder() {
        assertThat(first).isEqualTo(Group.of(5, 1, 3)).isNotEqualTo(Group.of(1, 3, 5));
        assertThat(first.sameMembers(Group.of(1, 3, 5))).isTrue();
        assertThat(first.sameMembers(second)).isFalse();
    }

    @Test
    void aRankOutsideOrTwiceIsRefused() {
        assertThatThrownBy(() -> first.include(3)).hasMessage("ranks: 3 is not from 0 to 2.");
        assertThatThrownBy(() -> first.exclude(1, 1)).hasMessageContaining("twice");
    }
}
