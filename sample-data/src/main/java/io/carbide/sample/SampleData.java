package io.carbide.sample;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;

/**
 * A year of a phone network's records, at any size. Every row is a function of the seed, the size and its own number, so
 * rows can be streamed or made in parallel.
 *
 * <p>Calls come in order of time, about ten to a subscriber. A cell determines its region, but each run of sixteen cell
 * ids covers all sixteen regions, so no range of ids says anything about the region.
 */
public record SampleData(long seed, long calls) {
    public static final long DEFAULT_SEED = 2025;
    public static final long MAX_CALLS = 10_000_000_000L;
    public static final LocalDate FIRST_DAY = LocalDate.of(2025, 1, 1);
    public static final int DAYS = 365;
    public static final List<String> REGIONS = List.of(
            "bay",
            "canyon",
            "capital",
            "coast",
            "delta",
            "desert",
            "forest",
            "harbour",
            "highlands",
            "islands",
            "lakes",
            "marsh",
            "plains",
            "ridge",
            "river",
            "valley");

    public static final List<String> CALL_TYPES = List.of("local", "national", "international", "roaming");
    static final List<String> PLANS = List.of("prepaid", "basic", "family", "business", "unlimited");
    static final long FIRST_MSISDN = 8_613_000_000_000L;
    static final int FIRST_CELL_ID = 10_000;
    static final long SECONDS = DAYS * 86_400L;
    public static final int LONGEST_CALL = 900;
    static final int LONGEST_MEMBERSHIP = 3650;

    private static final int CALLS_PER_SUBSCRIBER = 10;
    private static final int MAX_CELLS = 4096;

    public SampleData {
        if (calls < 1 || calls > MAX_CALLS) {
            throw new IllegalArgumentException(
                    "The number of calls must be between 1 and " + MAX_CALLS + ", but is " + calls);
        }
    }

    public static SampleData of(long calls) {
        return new SampleData(DEFAULT_SEED, calls);
    }

    public long subscribers() {
        return Math.max(1, calls / CALLS_PER_SUBSCRIBER);
    }

    public int cells() {
        return (int) Math.min(MAX_CELLS, Math.max(REGIONS.size(), subscribers()));
    }

    public Call call(long row) {
        Objects.checkIndex(row, calls);
        long cell = Draw.CELL.below(cells(), seed, row);
        int type = (int) Draw.CALL_TYPE.below(CALL_TYPES.size(), seed, row);
        long second = (row * SECONDS + Draw.SECOND.below(SECONDS, seed, row)) / calls;
        int duration = 1 + (int) Draw.DURATION.below(LONGEST_CALL, seed, row);
        return new Call(
                row + 1,
                msisdn(Draw.CALLER.below(subscribers(), seed, row)),
                msisdn(Draw.PEER.below(subscribers(), seed, row)),
                FIRST_CELL_ID + (int) cell,
                regionOf(cell),
                CALL_TYPES.get(type),
                FIRST_DAY.atStartOfDay().plusSeconds(second),
                duration,
                BigDecimal.valueOf(duration * (type + 1L) / 4, 2));
    }

    public Subscriber subscriber(long row) {
        Objects.checkIndex(row, subscribers());
        return new Subscriber(
                msisdn(row),
                PLANS.get((int) Draw.PLAN.below(PLANS.size(), seed, row)),
                FIRST_DAY.minusDays(Draw.JOINED.below(LONGEST_MEMBERSHIP, seed, row)));
    }

    public Cell cell(long row) {
        Objects.checkIndex(row, cells());
        return new Cell(FIRST_CELL_ID + (int) row, "Mast " + (row + 1), regionOf(row));
    }

    private String regionOf(long cell) {
        int count = REGIONS.size();
        return REGIONS.get((int) ((cell + Draw.REGION.below(count, seed, cell / count)) % count));
    }

    private static String msisdn(long subscriber) {
        return Long.toString(FIRST_MSISDN + subscriber);
    }
}
