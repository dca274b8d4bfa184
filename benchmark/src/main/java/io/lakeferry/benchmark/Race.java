package io.lakeferry.benchmark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Times contenders in turn, round after round, so that a slow spell of the machine hits all of them. */
final class Race {
    interface Step {
        void run() throws Exception;
    }

    private record Contender(String name, Step preparation, Step work, List<Double> seconds) {
        double median() {
            return seconds.stream().sorted().toList().get(seconds.size() / 2);
        }
    }

    private final String title;
    private final List<Contender> contenders = new ArrayList<>();

    Race(String title) {
        this.title = title;
    }

    /** The others are compared with the first. The preparation is not timed. */
    Race add(String name, Step preparation, Step work) {
        contenders.add(new Contender(name, preparation, work, new ArrayList<>()));
        return this;
    }

    void run(int warmUps, int rounds) throws Exception {
        System.out.println("\n" + title);
        for (int round = -warmUps; round < rounds; round++) {
            for (Contender contender : contenders) {
                contender.preparation().run();
                // No one pays for writing back the pages that the one before left dirty.
                new ProcessBuilder("sync").start().waitFor();
                long start = System.nanoTime();
                contender.work().run();
                if (round >= 0) {
                    contender.seconds().add((System.nanoTime() - start) / 1e9);
                }
            }
        }
        for (Contender contender : contenders) {
            System.out.printf(
                    Locale.ROOT,
                    "  %-22s median %6.2f s  (%.2f to %.2f)  %5.2fx%n",
                    contender.name(),
                    contender.median(),
                    Collections.min(contender.seconds()),
                    Collections.max(contender.seconds()),
                    contender.median() / contenders.get(0).median());
        }
    }
}
