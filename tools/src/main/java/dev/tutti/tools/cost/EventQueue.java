package dev.tutti.tools.cost;

/**
 * The ranks that are about to start a round, earliest first; each is in it at most once. Ranks that move in step come
 * in order of time, and pass through a plain queue. Only the others pay for a heap.
 */
final class EventQueue {
    private final int mask;
    private final double[] queueTimes;
    private final int[] queueRanks;
    private int head;
    private int tail;

    private final double[] heapTimes;
    private final int[] heapRanks;
    private int heapSize;

    EventQueue(int ranks) {
        mask = 2 * Integer.highestOneBit(ranks) - 1;
        queueTimes = new double[mask + 1];
        queueRanks = new int[mask + 1];
        heapTimes = new double[ranks];
        heapRanks = new int[ranks];
    }

    boolean isEmpty() {
        return head == tail && heapSize == 0;
    }

    void add(int rank, double time) {
        if (head == tail || time >= queueTimes[(tail - 1) & mask]) {
            queueTimes[tail] = time;
            queueRanks[tail] = rank;
            tail = (tail + 1) & mask;
            return;
        }
        int place = heapSize++;
        for (int parent = (place - 1) / 2; place > 0 && heapTimes[parent] > time; parent = (place - 1) / 2) {
            put(place, heapRanks[parent], heapTimes[parent]);
            place = parent;
        }
        put(place, rank, time);
    }

    int removeEarliest() {
        if (heapSize == 0 || (head != tail && queueTimes[head] <= heapTimes[0])) {
            int rank = queueRanks[head];
            head = (head + 1) & mask;
            return rank;
        }
        int earliest = heapRanks[0];
        double time = heapTimes[--heapSize];
        int place = 0;
        for (int child = 1; child < heapSize; child = 2 * place + 1) {
            child += heapTimes[child + 1] < heapTimes[child] ? 1 : 0;
            if (heapTimes[child] >= time) {
                break;
            }
            put(place, heapRanks[child], heapTimes[child]);
            place = child;
        }
        put(place, heapRanks[heapSize], time);
        return earliest;
    }

    private void put(int place, int rank, double time) {
        heapRanks[place] = rank;
        heapTimes[place] = time;
    }
}
