package dev.tutti.runtime.messaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.runtime.list.ListNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyedQueueTest {
    private static final class Member extends ListNode<Member> {
        long key;
        long serial;
    }

    /** Counts each look at a member. */
    private static final class Counting extends KeyedQueue<Member> {
        long steps;
        private long serials;

        @Override
        long key(Member member) {
            steps++;
            return member.key;
        }

        @Override
        long serial(Member member) {
            steps++;
            return member.serial;
        }

        Member add(Member member, long key) {
            member.key = key;
            member.serial = serials++;
            recent.add(member);
            return member;
        }
    }

    @Test
    void itFindsWhatAListDoesThoughMembersLeaveAndComeAgain() {
        for (int seed = 0; seed < 40; seed++) {
            Random random = new Random(seed);
            int keys = 1 << (1 + seed % 10);
            Counting queue = new Counting();
            List<Member> model = new ArrayList<>();
            List<Member> spare = new ArrayList<>();
            for (int step = 0; step < 4000; step++) {
                boolean filling = step / 500 % 2 == 0;
                if (random.nextInt(10) < (filling ? 8 : 1)) {
                    model.add(queue.add(spare.isEmpty() ? new Member() : spare.removeLast(), random.nextInt(keys)));
                    continue;
                }
                long key = random.nextInt(keys + 1);
                long other = random.nextInt(keys + 1);
                Member found = model.stream()
                        .filter(member -> member.key == key || member.key == other)
                        .findFirst()
                        .orElse(null);
                assertThat(queue.find(key, other)).isSameAs(found);
                assertThat(queue.first()).isSameAs(model.isEmpty() ? null : model.getFirst());
                if (!model.isEmpty()) {
                    Member leaving = found != null ? found : model.get(random.nextInt(model.size()));
                    leaving.unlink();
                    model.remove(leaving);
                    spare.add(leaving);
                }
            }
            List<Member> left = new ArrayList<>();
            queue.addTo(left);
            assertThat(left).isEqualTo(model);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1_000, 10_000, 100_000})
    void aSearchTakesAFewStepsInAnyOrder(int count) {
        List<Integer> shuffled = new ArrayList<>();
        for (int key = 0; key < count; key++) {
            shuffled.add(key);
        }
        List<Integer> reversed = List.copyOf(shuffled.reversed());
        Collections.shuffle(shuffled, new Random(1));
        for (List<Integer> order : List.of(reversed, shuffled)) {
            Counting queue = new Counting();
            for (int key = 0; key < count; key++) {
                queue.add(new Member(), key);
            }
            for (int key : order) {
                queue.find(key).unlink();
            }
            assertThat(queue.first()).isNull();
            assertThat(queue.steps).isLessThan(12L * count);
        }
    }

    @Test
    void idleMembersArePassedOnlyOnce() {
        Counting queue = new Counting();
        for (int i = 0; i < 100_000; i++) {
            queue.add(new Member(), 1 + i % 2);
        }
        assertThat(queue.find(0)).isNull();
        queue.steps = 0;
        for (int i = 0; i < 1000; i++) {
            queue.add(new Member(), 0);
            queue.find(0).unlink();
        }
        assertThat(queue.steps).isEqualTo(1000);
    }
}
