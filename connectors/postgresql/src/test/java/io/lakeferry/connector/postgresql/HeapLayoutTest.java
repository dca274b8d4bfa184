package io.lakeferry.connector.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.core.source.ReadPlan;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class HeapLayoutTest {
    private static List<String> splits(int readers, long... pages) {
        return new HeapLayout(
                        LongStream.of(pages)
                                .mapToObj(size -> new HeapLayout.Heap(1, size, 0, 0))
                                .toList(),
                        8192,
                        true,
                        false)
                .splitConditions(readers);
    }

    @Test
    void cutsWhereThePagesOfAllPartitionsAreEven() {
        assertThat(splits(2, 10_000, 10_000, 100_000))
                .containsExactly("ctid >= '(0,0)' AND ctid < '(40000,0)'", "ctid >= '(40000,0)'");
    }

    @Test
    void theCountFollowsSizeAndReaders() {
        assertThat(splits(4)).hasSize(1);
        assertThat(splits(4, 1000)).hasSize(1);
        assertThat(splits(4, 100_000)).hasSize(4);
        assertThat(splits(4, 1_200_000)).hasSize(12);
        assertThat(splits(4, 4_000_000_000L)).hasSize(ReadPlan.MAX_SPLITS);
    }
}
