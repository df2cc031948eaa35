package io.carbide.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SampleDataTest {
    private static final SampleData DATA = SampleData.of(50_000);
    private static final List<Call> CALLS =
            LongStream.range(0, DATA.calls()).mapToObj(DATA::call).toList();

    @Test
    void aRowDependsOnlyOnTheSeedTheSizeAndItsNumber() {
        assertThat(SampleData.of(50_000).call(31_337)).isEqualTo(CALLS.get(31_337));
        assertThat(new SampleData(7, 50_000).call(31_337)).isNotEqualTo(CALLS.get(31_337));
    }

    @Test
    void callsCoverTheYearInOrder() {
        assertThat(CALLS).isSortedAccordingTo(Comparator.comparing(Call::startTime));
        assertThat(CALLS.stream().map(Call::callDay).distinct())
                .hasSize(365)
                .startsWith(LocalDate.of(2025, 1, 1))
                .endsWith(LocalDate.of(2025, 12, 31));
    }

    @Test
    void theLargestSizeStillEndsWithinTheYear() {
        assertThat(SampleData.of(SampleData.MAX_CALLS)
                        .call(SampleData.MAX_CALLS - 1)
                        .startTime())
                .isEqualTo(LocalDateTime.of(2025, 12, 31, 23, 59, 59));
    }

    @Test
    void subscribersMakeAboutTenCallsEach() {
        Set<String> subscribers = LongStream.range(0, DATA.subscribers())
                .mapToObj(row -> DATA.subscriber(row).msisdn())
                .collect(Collectors.toSet());
        Map<String, Long> calls = CALLS.stream().collect(Collectors.groupingBy(Call::msisdn, Collectors.counting()));

        assertThat(subscribers).hasSize(5000);
        assertThat(calls.keySet()).hasSizeGreaterThan(4990).allMatch(subscribers::contains);
        assertThat(Collections.max(calls.values())).isLessThan(30);
    }

    @Test
    void aCellDeterminesItsRegionButNeighbouringIdsDoNot() {
        assertThat(CALLS).allMatch(call -> DATA.cell(call.cellId() - SampleData.FIRST_CELL_ID)
                .region()
                .equals(call.region()));
        for (int first = 0; first < DATA.cells(); first += 16) {
            assertThat(IntStream.range(first, first + 16)
                            .mapToObj(row -> DATA.cell(row).region()))
                    .containsExactlyInAnyOrderElementsOf(SampleData.REGIONS);
        }
    }

    @Test
    void refusesAnImpossibleSize() {
        assertThatThrownBy(() -> SampleData.of(0)).hasMessageContaining("between 1 and");
    }

    @Test
    void theFilesInTheRepositoryAreTheGeneratorsOwn(@TempDir Path folder) throws IOException {
        new SampleFiles(SampleData.of(200)).writeTo(folder);

        for (String name : SampleFiles.NAMES) {
            assertThat(Path.of("files", name)).hasSameTextualContentAs(folder.resolve(name));
        }
    }

    @Test
    void overwritesNoFile(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("cells.csv"), "mine");

        assertThatThrownBy(() -> new SampleFiles(DATA).writeTo(folder))
                .isInstanceOf(FileAlreadyExistsException.class)
                .hasMessageContaining("cells.csv");
        assertThat(folder.resolve("cells.csv")).hasContent("mine");
        assertThat(folder.resolve("cdr.csv")).doesNotExist();
    }
}
