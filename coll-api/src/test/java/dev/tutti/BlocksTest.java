package dev.tutti;

import static dev.tutti.DataTest.ints;
import static dev.tutti.Datatype.INT;
import static dev.tutti.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class BlocksTest {
    private final int[] array = {0, 1, 2, 3, 4, 5, 6, 7};

    @Test
    void packedIsTheBlocksInOrderWhateverBecomesOfTheArrays() {
        int[] counts = {2, 0, 1};
        int[] displacements = {5, -99, 1};
        Blocks blocks = Blocks.of(Data.of(array), counts, displacements);
        Arrays.fill(counts, -1);
        Arrays.fill(displacements, -1);
        assertThat(blocks.size()).isEqualTo(3);
        assertThat(blocks.bytes(0)).isEqualTo(8);
        assertThat(ints(blocks.block(2))).containsExactly(1);
        assertThat(ints(blocks.packed())).containsExactly(5, 6, 1);
    }

    @Test
    void blocksBackToBackStayOneRange() {
        Data data = Data.of(Arena.ofAuto().allocate(32), INT);
        assertThat(Blocks.of(data, new int[] {2, 0, 3}).packed().nativeSegment(0, 20))
                .isPresent();
        assertThat(Blocks.of(data, new long[] {2, 3}, new long[] {1, 3})
                        .packed()
                        .nativeSegment(0, 20))
                .isEqualTo(data.nativeSegment(4, 20));
    }

    @Test
    void joinedBlocksOfATypeWithGapsSliceByElement() {
        Datatype column = Datatype.resized(Datatype.vector(2, 1, 4, INT), 0, 4);
        Data packed = Blocks.of(Data.of(array).as(4, column), new int[] {1, 2}, new int[] {3, 0})
                .packed();
        assertThat(packed.type()).isSameAs(column);
        assertThat(ints(packed)).containsExactly(3, 7, 0, 4, 1, 5);
        assertThat(ints(packed.slice(1, 2).slice(1, 1))).containsExactly(1, 5);
    }

    @Test
    void mixedBlocksHaveTheMostSpecificTypeThatTheyShare() {
        Data column = Data.of(array).as(1, Datatype.vector(2, 1, 4, INT));
        assertThat(Blocks.of(Data.empty(), column, column).packed().type()).isSameAs(column.type());
        assertThat(Blocks.of(column, Data.of(new int[3])).packed()).hasToString("5 x INT");
        assertThat(Blocks.of(column, Data.of(new double[1]), column).packed()).hasToString("24 x BYTE");
    }

    @Test
    void blocksOutsideTheDataAreRefusedByNumber() {
        Data data = Data.of(array);
        assertRefused("counts", "block 1", () -> Blocks.of(data, new int[] {4, 5}));
        assertRefused("counts", "block 0", () -> Blocks.of(data, new int[] {-1}));
        assertRefused("displacements", "block 0", () -> Blocks.of(data, new int[] {1}, new int[] {-1}));
        assertRefused("displacements", "2 entries", () -> Blocks.of(data, new int[1], new int[2]));
        assertRefused("block", "1 blocks", () -> Blocks.of(data).block(1));
    }
}
