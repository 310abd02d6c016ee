package dev.tutti.spark;

import java.util.Iterator;
import org.apache.spark.Partitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/** A shuffle that leaves every row where it is. A key is the partition's number, and then the row's. */
final class IdentityShuffle extends Partitioner {
    private static final int ROW_BITS = 40;

    private final int partitions;

    private IdentityShuffle(int partitions) {
        this.partitions = partitions;
    }

    static <T> JavaRDD<T> inPlace(JavaRDD<T> rdd) {
        return rdd.mapPartitionsToPair(IdentityShuffle::numbered)
                .repartitionAndSortWithinPartitions(new IdentityShuffle(rdd.getNumPartitions()))
                .values();
    }

    @Override
    public int numPartitions() {
        return partitions;
    }

    @Override
    public int getPartition(Object key) {
        return (int) ((Long) key >>> ROW_BITS);
    }

    private static <T> Iterator<Tuple2<Long, T>> numbered(Iterator<T> rows) {
        return new Iterator<>() {
            private long key = (long) TaskContext.getPartitionId() << ROW_BITS;

            @Override
            public boolean hasNext() {
                return rows.hasNext();
            }

            @Override
            public Tuple2<Long, T> next() {
                return new Tuple2<>(key++, rows.next());
            }
        };
    }
}
