package io.carbide.store.file;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Ints;
import io.carbide.state.storage.Location;
import io.carbide.store.values.Key;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TextIndexTest {
    private static final int PAGE = 1024;
    private static final int PAGES = 20;

    private final Random random = new Random(1);

    private List<String> messages() {
        return IntStream.range(0, PAGES * PAGE)
                .mapToObj(row -> "request %016x of user %d took %d ms on the way to the backend"
                        .formatted(random.nextLong(), random.nextInt(1_000_000), random.nextInt(5000)))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static byte[] build(List<String> texts, TextIndexBuilder builder) {
        texts.forEach(text -> builder.add(text == null ? null : new Key.Text(text.getBytes(StandardCharsets.UTF_8))));
        return builder.toBytes();
    }

    private static BitSet pagesWith(byte[] index, String word, int pages, int rowsInEach) throws IOException {
        Location.Reader reader = new Location.Reader() {
            @Override
            public ByteBuffer read(long offset, int length) {
                return ByteBuffer.wrap(index, (int) offset, length).slice();
            }

            @Override
            public void close() {}
        };
        return new TextIndex(reader).pagesWith(word, Ints.toArray(Collections.nCopies(pages, rowsInEach)));
    }

    @Test
    void aRareWordLeavesItsPagesAndTheIndexIsAFifthOfTheText() throws IOException {
        List<String> texts = messages();
        texts.set(3 * PAGE - 1, "a Deadlock was found");
        texts.set(7 * PAGE, "连接超时deadlock");
        texts.set(9 * PAGE, null);
        byte[] index = build(texts, new TextIndexBuilder());

        assertThat(pagesWith(index, "DEADLOCK", PAGES, PAGE).stream()).containsExactly(2, 7);
        assertThat(pagesWith(index, "超时", PAGES, PAGE).stream()).containsExactly(7);
        assertThat(pagesWith(index, "超", PAGES, PAGE).stream()).contains(7).hasSizeLessThan(4);
        assertThat(pagesWith(index, texts.get(5000).substring(8, 24), PAGES, PAGE).stream())
                .containsExactly(4);
        assertThat(pagesWith(index, "backend", PAGES, PAGE).cardinality()).isEqualTo(PAGES);
        assertThat(index.length)
                .isLessThan(texts.stream()
                                .filter(Objects::nonNull)
                                .mapToInt(String::length)
                                .sum()
                        / 5);
    }

    @Test
    void filtersThatOutgrowTheirMemoryAreHalvedAndLoseNoWord() throws IOException {
        List<String> texts = messages();
        byte[] index = build(texts, new TextIndexBuilder(50_000));

        assertThat(index.length).isLessThan(51_000);
        for (int row = 0; row < texts.size(); row += 97) {
            assertThat(pagesWith(index, texts.get(row).substring(5, 30), PAGES, PAGE)
                            .get(row / PAGE))
                    .isTrue();
        }
    }

    @Test
    void pagesOfLongStringsNeedNotEndWhereSpansDo() throws IOException {
        List<String> texts = IntStream.range(0, 30)
                .mapToObj(row -> "filler ".repeat(50_000) + "<word" + row + ">")
                .toList();
        byte[] index = build(texts, new TextIndexBuilder());

        for (int row = 0; row < texts.size(); row++) {
            assertThat(pagesWith(index, "<word" + row + ">", 6, 5).stream())
                    .contains(row / 5)
                    .hasSizeLessThan(3);
        }
    }

    @Test
    void anIndexThatFoldsOtherLettersRulesNothingOut() throws IOException {
        byte[] index = build(List.of("some text"), new TextIndexBuilder());
        assertThat(pagesWith(index, "absent", 1, 1).stream()).isEmpty();
        index[0]++;
        assertThat(pagesWith(index, "absent", 1, 1).stream()).containsExactly(0);
    }
}
