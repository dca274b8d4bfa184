package io.lakeferry.core.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.Test;

class WatermarkTest {
    private static final Instant START = Instant.parse("2024-01-01T00:00:00Z");

    private static Watermark.OpenTransactions open(String... names) {
        return new Watermark.OpenTransactions(Set.of(names), Set.of());
    }

    @Test
    void aValueSettlesOnceTheTransactionsThatWereOpenHaveEnded() {
        Watermark held = Watermark.at("id", "1")
                .advance("2", open("a"), Duration.ZERO, START)
                .advance("3", open("a", "b"), Duration.ZERO, START);

        assertThat(held.settled()).isEqualTo("1");
        assertThat(held.advance("3", open("b", "c"), Duration.ZERO, START).settled())
                .isEqualTo("2");
        assertThat(held.advance("3", open("c"), Duration.ZERO, START).settled()).isEqualTo("3");
        assertThat(held.advance(null, open(), Duration.ZERO, START).settled()).isEqualTo("3");
    }

    @Test
    void aLongLookbackHoldsBackThatLongInABoundedPosition() {
        int lookback = 24 * 60;
        Watermark watermark = Watermark.at("id", "0");
        for (int minute = 1; minute < 3 * lookback; minute++) {
            watermark = watermark.advance(
                    Integer.toString(minute), open(), Duration.ofMinutes(lookback), START.plusSeconds(60L * minute));

            assertThat(Integer.parseInt(watermark.settled()))
                    .isBetween(minute - lookback - lookback / 32, Math.max(0, minute - lookback));
            assertThat(watermark.holds()).hasSizeLessThan(70);
        }
    }
}
