package dev.tutti.coll.hierarchical.algorithm;

import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import java.util.ArrayList;
import java.util.List;

/**
 * Rounds by number, which take messages in any order. If both ends of every message give it the same number, no rank can
 * wait for ever, even where sends are not buffered.
 */
final class Timetable {
    private final Schedule.Builder schedule;
    private final List<Schedule.Messages> rounds = new ArrayList<>();
    private final List<Slot> slots = new ArrayList<>();
    private final long slotBytes;

    private record Slot(Region memory, int lastRound) {}

    Timetable(Schedule.Builder schedule, long slotBytes) {
        this.schedule = schedule;
        this.slotBytes = slotBytes;
    }

    Schedule.Messages at(int round) {
        while (rounds.size() <= round) {
            rounds.add(schedule.round());
        }
        return rounds.get(round);
    }

    /** Returns scratch that nothing else uses from one round to another. It is used again afterwards. */
    Region scratch(long bytes, int firstRound, int lastRound) {
        int free = 0;
        while (free < slots.size() && slots.get(free).lastRound >= firstRound) {
            free++;
        }
        Region memory = free < slots.size() ? slots.remove(free).memory : schedule.scratch(slotBytes);
        slots.add(new Slot(memory, lastRound));
        return memory.slice(0, bytes);
    }
}
