package dev.troupe.support.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
    private static final long YEAR_MILLIS = Duration.ofDays(365).toMillis();

    @ParameterizedTest
    @CsvSource({
        "1ms,1",
        "90s,90000",
        "10M,600000",
        "1.5h,5400000",
        "1h30m,5400000",
        "' 1 hour 2 min ',3720000",
        "0.001s,1",
        "365d,31536000000"
    })
    void readsWhatPeopleWrite(String text, long millis) {
        assertThat(Durations.parseMillis(text)).isEqualTo(millis);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "10", "m", "-1s", "1h30", "1x", "1s!", "1,5h", "1e3s"})
    void refusesWhatIsNoDuration(String text) {
        assertThatThrownBy(() -> Durations.parseMillis(text)).hasMessageContaining("as in 90s");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0s", "0.9ms", "365d1ms", "999999999999d"})
    void refusesWhatIsOutOfRange(String text) {
        assertThatThrownBy(() -> Durations.parseMillis(text)).hasMessageContaining("between 1ms and 365d");
    }

    @ParameterizedTest
    @CsvSource({"400,0.4s", "9949,9.9s", "12000,12s", "59999,59s", "185000,3m 05s", "7800000,2h 10m"})
    void roundsForReading(long millis, String text) {
        assertThat(Durations.rounded(millis)).isEqualTo(text);
    }

    @Test
    void exactTextReadsBackTheSame() {
        Random random = new Random(1);
        for (int round = 0; round < 5000; round++) {
            long unit = List.of(1, 1000, 60_000, 3_600_000).get(random.nextInt(4));
            long millis = unit * (1 + random.nextLong(YEAR_MILLIS / unit));
            assertThat(Durations.parseMillis(Durations.exact(millis))).isEqualTo(millis);
        }
    }

    @Test
    void anyTextIsInRangeOrAUserError() {
        Random random = new Random(2);
        String alphabet = "01999.. -smhde٣";
        for (int round = 0; round < 20_000; round++) {
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(9), 0, alphabet.length()).forEach(i -> text.append(alphabet.charAt(i)));
            try {
                assertThat(Durations.parseMillis(text.toString())).isBetween(1L, YEAR_MILLIS);
            } catch (UserError e) {
                assertThat(e).hasMessageContaining("duration");
            }
        }
    }
}
