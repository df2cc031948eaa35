package io.carbide.stats.sketch;

import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.datasketches.common.ArrayOfStringsSerDe;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.Union;
import org.apache.datasketches.kll.KllItemsSketch;
import org.apache.datasketches.memory.Memory;
import org.jspecify.annotations.Nullable;

/**
 * A summary of one column's values that are not NULL, in a form that can be stored and merged.
 *
 * @param textBytes the total length of strings; 0 for other types
 * @param distinct a HyperLogLog sketch
 * @param quantiles a KLL sketch of {@link SortableText}, whose least and greatest items are exact
 */
public record ColumnSketch(long values, long textBytes, byte[] distinct, byte[] quantiles) {
    /** 4,096 registers, for a standard error of 1.6%. */
    private static final int LOG_REGISTERS = 12;

    private static final ArrayOfStringsSerDe STRINGS = new ArrayOfStringsSerDe();

    public static ColumnSketch merge(List<ColumnSketch> parts) {
        if (parts.size() == 1) {
            return parts.get(0);
        }
        Union distinct = new Union(LOG_REGISTERS);
        KllItemsSketch<String> quantiles = newQuantiles();
        for (ColumnSketch part : parts) {
            distinct.update(HllSketch.heapify(part.distinct));
            quantiles.merge(read(part.quantiles));
        }
        return new ColumnSketch(
                parts.stream().mapToLong(ColumnSketch::values).sum(),
                parts.stream().mapToLong(ColumnSketch::textBytes).sum(),
                distinct.getResult().toCompactByteArray(),
                quantiles.toByteArray());
    }

    long distinctValues() {
        return Math.min(values, Math.round(HllSketch.heapify(distinct).getEstimate()));
    }

    /** The least value, the values that divide the others into this many equal parts, and the greatest. */
    List<Key> boundaries(int parts, Domain domain) {
        if (values == 0) {
            return List.of();
        }
        KllItemsSketch<String> sketch = read(quantiles);
        List<String> texts = new ArrayList<>(List.of(sketch.getMinItem()));
        IntStream.range(1, parts).forEach(part -> texts.add(sketch.getQuantile((double) part / parts)));
        texts.add(sketch.getMaxItem());
        return texts.stream().map(text -> SortableText.keyOf(text, domain)).toList();
    }

    int weight() {
        return distinct.length + quantiles.length;
    }

    private static KllItemsSketch<String> newQuantiles() {
        return KllItemsSketch.newHeapInstance(Comparator.<String>naturalOrder(), STRINGS);
    }

    private static KllItemsSketch<String> read(byte[] bytes) {
        return KllItemsSketch.heapify(Memory.wrap(bytes), Comparator.<String>naturalOrder(), STRINGS);
    }

    /** Counts every value, and takes the quantiles of a large file from a sample, since they cost the most. */
    public static final class Builder {
        private static final int SAMPLE_SIZE = 8192;

        private final HllSketch distinct = new HllSketch(LOG_REGISTERS);
        private final KllItemsSketch<String> quantiles = newQuantiles();
        private final SplittableRandom random = new SplittableRandom(0);
        private final int stride;
        private long values;
        private long textBytes;
        private @Nullable Key min;
        private @Nullable Key max;

        public Builder(long rows) {
            stride = (int) Long.highestOneBit(Math.max(1, rows / SAMPLE_SIZE));
        }

        public void add(Key key) {
            values++;
            if (key instanceof Key.Whole whole) {
                distinct.update(whole.value());
            } else if (key instanceof Key.Text text && text.bytes().length > 0) {
                distinct.update(text.bytes());
                textBytes += text.bytes().length;
            } else {
                // The sketch would ignore an empty string.
                distinct.update("#" + key);
            }
            if (min == null || key.compareTo(min) < 0) {
                min = key;
            }
            if (max == null || key.compareTo(max) > 0) {
                max = key;
            }
            if (random.nextInt(stride) == 0) {
                quantiles.update(SortableText.of(key));
            }
        }

        public ColumnSketch build() {
            // Each doubling halves the gap between the sample's weight and the file's, which counts when files are
            // merged.
            for (int weight = 1; weight < stride; weight *= 2) {
                quantiles.merge(read(quantiles.toByteArray()));
            }
            Stream.of(min, max).filter(Objects::nonNull).map(SortableText::of).forEach(quantiles::update);
            return new ColumnSketch(values, textBytes, distinct.toCompactByteArray(), quantiles.toByteArray());
        }
    }
}
