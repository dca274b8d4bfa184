package io.lakeferry.batches.spill;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Reader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SpillTest {
    @Test
    void aTapeGivesBackWhatWasNotCutOffInAnyOrder() {
        Random random = new Random(1);
        TreeMap<Long, byte[]> written = new TreeMap<>();
        try (Tape tape = new Tape()) {
            for (int turn = 0; turn < 2000; turn++) {
                if (random.nextInt(20) == 0 && !written.isEmpty()) {
                    long place = written.floorKey(Math.max(0, tape.size() - random.nextInt(100_000)));
                    written.tailMap(place).clear();
                    tape.cutTo(place);
                }
                byte[] bytes = new byte[random.nextInt(10) == 0 ? random.nextInt(100_000) : random.nextInt(50)];
                random.nextBytes(bytes);
                written.put(tape.size(), bytes);
                tape.writeNumber(-bytes.length);
                tape.write(bytes);
            }
            List<Long> places = new ArrayList<>(written.keySet());
            Collections.shuffle(places, random);
            Tape.Reader reader = tape.new Reader(1000);

            assertThat(places).hasSizeGreaterThan(100).allSatisfy(place -> {
                reader.seek(place);
                assertThat(reader.read((int) -reader.readNumber())).isEqualTo(written.get(place));
            });
        }
    }

    @Test
    void anIndexBeyondTheHeapKeepsTheLastNumberOfEachHash() {
        long[] hashes = new Random(1).longs(400_000).toArray();
        try (HashIndex index = new HashIndex(hashes.length)) {
            assertThat(IntStream.range(0, hashes.length)
                            .filter(entry -> index.put(hashes[entry], entry, entry) != HashIndex.ABSENT))
                    .isEmpty();
            assertThat(IntStream.range(0, hashes.length).filter(entry -> index.put(hashes[entry], entry, -1) != entry))
                    .isEmpty();
            assertThat(List.of(index.get(hashes[7], 7), index.get(hashes[7], 8)))
                    .containsExactly(-1L, HashIndex.ABSENT);
        }
    }
}
