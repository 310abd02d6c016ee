package dev.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class GridTest {
    @Test
    void freeLengthsAreAsCloseAsCanBeAndFall() {
        assertThat(Grid.balance(6, 0, 0)).containsExactly(3, 2);
        assertThat(Grid.balance(7, 0, 0)).containsExactly(7, 1);
        assertThat(Grid.balance(6, 0, 3, 0)).containsExactly(2, 3, 1);
        assertThat(Grid.balance(72, 0, 0)).containsExactly(9, 8);
        assertThat(Grid.balance(16, 0, 0, 0)).containsExactly(4, 2, 2);
        assertThat(Grid.balance(1, 0, 0)).containsExactly(1, 1);
        assertThat(Grid.balance(1)).isEmpty();
    }

    @Test
    void lengthsThatCannotHoldTheRanksAreRefused() {
        assertThatThrownBy(() -> Grid.balance(7, 0, 3, 0)).hasMessageContaining("exactly 7 ranks");
        assertThatThrownBy(() -> Grid.balance(8, 2, 2)).hasMessageContaining("exactly 8 ranks");
        assertThatThrownBy(() -> Grid.balance(8, -2, -4)).hasMessageContaining("negative");
    }

    @Test
    void periodicDimensionsWrapAndOthersEndInTheNullRank() {
        Grid grid = Grid.of(new int[] {3, 4}, new boolean[] {true, false}, 7);
        assertThat(grid.coordinates()).containsExactly(1, 3);
        assertThat(grid.neighbor(0, 5)).isEqualTo(3);
        assertThat(grid.neighbor(0, -2)).isEqualTo(11);
        assertThat(grid.neighbor(1, -3)).isEqualTo(4);
        assertThat(grid.neighbor(1, 1)).isEqualTo(Communicator.NULL_RANK);
        assertThat(grid.sources()).containsExactly(3, 11, 6, Communicator.NULL_RANK);
    }
}
