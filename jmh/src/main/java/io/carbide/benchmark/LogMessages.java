package io.carbide.benchmark;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Seeded log messages with ids, numbers, addresses and words, of which the nth commonest comes in proportion to 1/n. The rare words that
 * are sought are made of the same syllables as the others, and each is put into rows drawn at random.
 */
final class LogMessages {
    static final int RARE_WORDS = 200;

    private static final int ROWS_PER_RARE_WORD = 100;
    private static final int VOCABULARY = 20_000;

    private static final List<String> SYLLABLES = List.of(
            ("a ac ad al an ar at ba be ble ca cal cate cen ci co col com con cor cu da de der di dis do ed el en er es ex fa fer fi for"
                            + " ful ga gen gle hand i im in ing ish ive la land lar le less li lo lock log ly ma man me ment mi mo na ne ness"
                            + " net no o op or ous out pa par pe per ple po port pre pro ra re read ri ro sa se ser set si sion so sta su sub"
                            + " ta tain te ter ti tion to tor tra ture ty u un up va ver vi work")
                    .split(" "));

    /** W is a word, N a number, H eight hexadecimal digits and A an address. */
    private static final List<String> TEMPLATES = List.of(
            "request $H$H from $A for /api/v2/$W/$N completed in $N ms with status 200 ($W $W)",
            "user $N opened session $H on $W-$N, agent $W/$W, referred by https://$W.example.com/$W",
            "could not $W the $W $W of order $N: $W $W is not $W, retrying after $N ms",
            "connection to $A closed by peer after $N bytes; pool $W has $N idle, trace $H$H",
            "job $W_$W finished stage $N, wrote $N records to /data/$W/$W/part-$H.gz",
            "cache miss for key $W:$W:$N, loading from $W replica $A took $N us",
            "message from customer $N says: $W $W $W and $W $W with the $W $W $W");

    private final long rows;
    private final List<String> vocabulary;
    private final List<String> rare;
    private final Map<Long, String> rareByRow = new HashMap<>();

    LogMessages(long rows) {
        this.rows = rows;
        SplittableRandom random = new SplittableRandom(1);
        vocabulary = Stream.generate(() -> word(1 + random.nextInt(4), random))
                .distinct()
                .limit(VOCABULARY)
                .toList();
        StringBuilder known = new StringBuilder(String.join(" ", vocabulary) + TEMPLATES);
        List<String> chosen = new ArrayList<>();
        while (chosen.size() < RARE_WORDS) {
            String word = word(3 + random.nextInt(2), random);
            if (known.indexOf(word) < 0 && chosen.stream().noneMatch(word::contains)) {
                chosen.add(word);
                known.append(' ').append(word);
            }
        }
        rare = List.copyOf(chosen);
        while (rareByRow.size() < RARE_WORDS * rowsPerRareWord()) {
            rareByRow.putIfAbsent(random.nextLong(rows), rare.get(rareByRow.size() % RARE_WORDS));
        }
    }

    private static String word(int syllables, RandomGenerator random) {
        return random.ints(syllables, 0, SYLLABLES.size())
                .mapToObj(SYLLABLES::get)
                .collect(Collectors.joining());
    }

    long rowsPerRareWord() {
        return Math.min(ROWS_PER_RARE_WORD, rows / RARE_WORDS / 2);
    }

    List<String> rareWords() {
        return rare;
    }

    /** As CSV with a header. */
    void writeTo(Path file) throws IOException {
        SplittableRandom random = new SplittableRandom(2);
        StringBuilder line = new StringBuilder();
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write("id,message\n");
            for (long id = 0; id < rows; id++) {
                line.setLength(0);
                appendMessage(line.append(id).append(",\""), rareByRow.get(id), random);
                out.append(line.append("\"\n"));
            }
        }
    }

    private void appendMessage(StringBuilder line, @Nullable String rareWord, RandomGenerator random) {
        String template = TEMPLATES.get(random.nextInt(TEMPLATES.size()));
        int firstWord = template.indexOf("$W");
        int from = 0;
        for (int at = template.indexOf('$'); at >= 0; from = at + 2, at = template.indexOf('$', from)) {
            line.append(template, from, at);
            switch (template.charAt(at + 1)) {
                case 'W' -> line.append(rareWord != null && at == firstWord ? rareWord : commonWord(random));
                case 'N' -> line.append((int) Math.pow(10, 1 + 6 * random.nextDouble()));
                case 'H' -> line.append(HexFormat.of().toHexDigits(random.nextInt()));
                default ->
                    line.append("10.")
                            .append(random.nextInt(16))
                            .append('.')
                            .append(random.nextInt(256))
                            .append('.')
                            .append(random.nextInt(256));
            }
        }
        line.append(template, from, template.length());
    }

    private String commonWord(RandomGenerator random) {
        return vocabulary.get((int) Math.pow(VOCABULARY, random.nextDouble()) - 1);
    }
}
