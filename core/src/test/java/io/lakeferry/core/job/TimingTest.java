package io.lakeferry.core.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.core.Json;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimingTest {
    private static Timing read(String keys) {
        return new JobText(
                        "job.yaml",
                        "name: a\nsource: {connection: c}\ndestination: {connection: c}\ntables: [{from: t}]\n" + keys)
                .toJob(name -> Optional.of(new NamedConnection(name, new Endpoint("", "/lake", null, null, "/"), null)))
                .timing();
    }

    /** Berlin's clocks go from 02:00 to 03:00 on 2027-03-28, at 01:00 UTC, and from 03:00 to 02:00 on 2027-10-31, at 01:00 UTC. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {every: 15m}                                        | 01-01T00:07 | 01-01T00:15 01-01T00:30
        {every: 7h, start: 2027-01-02 01:00}                | 01-01T00:00 | 01-02T01:00 01-02T08:00
        {every: 1h, timeZone: Europe/Berlin}                | 10-30T23:30 | 10-31T00:00 10-31T01:00 10-31T02:00
        {daily: 2:30, timeZone: Europe/Berlin}              | 03-27T00:00 | 03-27T01:30 03-28T01:30 03-29T00:30
        {daily: 02:30, timeZone: Europe/Berlin}             | 10-30T00:00 | 10-30T00:30 10-31T00:30 11-01T01:30
        {cron: 30 2 * * *, timeZone: Europe/Berlin}         | 03-27T00:00 | 03-27T01:30 03-28T01:30 03-29T00:30
        {cron: 30 2 * * *, timeZone: Europe/Berlin}         | 10-30T00:00 | 10-30T00:30 10-31T00:30 11-01T01:30
        {cron: "*/30 * * * *", timeZone: Europe/Berlin}     | 10-31T00:10 | 10-31T00:30 10-31T01:00 10-31T01:30 10-31T02:00
        {cron: "*/30 * * * *", timeZone: Europe/Berlin}     | 03-28T00:10 | 03-28T00:30 03-28T01:00 03-28T01:30
        {cron: 0 6 * * MON-FRI}                             | 01-01T07:00 | 01-04T06:00 01-05T06:00
        {cron: 0 0 13 * 5}                                  | 01-01T07:00 | 01-08T00:00 01-13T00:00 01-15T00:00
        {daily: [18:00, 06:00]}                             | 01-01T07:00 | 01-01T18:00 01-02T06:00
        {weekly: [Friday, mon], at: 09:00, timeZone: Asia/Tokyo} | 01-01T01:00 | 01-04T00:00 01-08T00:00
        {monthly: [30, last]}                               | 01-29T00:00 | 01-30T00:00 01-31T00:00 02-28T00:00 03-30T00:00
        {daily: 23:00, start: 2027-01-05, end: 2027-01-06}  | 01-01T00:00 | 01-05T23:00 01-06T23:00 none
        [{every: 12h}, {daily: 12:00}, {daily: 13:00}]      | 01-01T01:00 | 01-01T12:00 01-01T13:00 01-02T00:00
        """)
    void ticks(String schedule, String after, String expected) {
        Timing timing = Json.parse(Json.toText(read("schedule: " + schedule)), Timing.class);
        Stream<String> ticks = Stream.iterate(
                        timing.nextTick(Instant.parse("2027-" + after + ":00Z")),
                        tick -> tick.flatMap(timing::nextTick))
                .map(tick -> tick.map(instant -> instant.toString().replaceAll("^2027-|:00Z$", ""))
                        .orElse("none"));

        assertThat(ticks.limit(expected.split(" ", -1).length).collect(joining(" ")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        schedule: {every: 15}                           | not a length of time
        schedule: {every: 0m}                           | is zero
        schedule: {every: 1h, daily: 02:00}             | exactly one of
        schedule: {every: 1h, at: 02:00}                | goes with weekly and monthly
        schedule: {daily: 2pm}                          | not a time of day
        schedule: {weekly: t}                           | not a day of the week
        schedule: {monthly: 32}                         | from 1 to 31
        schedule: {cron: 0 0 2 * * ?}                   | not a cron expression
        schedule: {cron: 0 0 30 2 *}                    | never fires
        schedule: {daily: 02:00, timeZone: Berlin}      | not a time zone
        schedule: {daily: 02:00, start: 01/02/2027}     | not a date
        schedule: {every: 1h, start: 2027-02-01, end: 2027-01-01} | never fires
        schedule: [{continuous: true}, {every: 1h}]     | no other schedule
        retry: {times: 21}                              | from 0 to 20
        """)
    void refuses(String keys, String message) {
        assertThatThrownBy(() -> read(keys))
                .hasMessageStartingWith("job.yaml:5: ")
                .hasMessageContaining(message);
    }

    @Test
    void aTableIsStaleOnceItHasMissedTwoTicks() {
        Instant friday = Instant.parse("2027-01-01T06:01:00Z");

        assertThat(read("schedule: {cron: 0 6 * * 1-5}").staleAt(friday))
                .contains(Instant.parse("2027-01-05T06:05:00Z"));
        assertThat(read("staleAfter: 1h").staleAt(friday)).contains(friday.plusSeconds(3600));
        assertThat(read("").staleAt(friday)).isEmpty();
    }
}
