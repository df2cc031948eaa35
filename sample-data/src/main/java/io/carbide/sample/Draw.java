package io.carbide.sample;

/**
 * The random choices behind a row. Each is a hash of the seed, the row's number and the choice, so a row needs no other
 * row. The hash is XXH64 because Spark has it built in: Java and SQL make the same choices.
 */
enum Draw {
    CALLER,
    PEER,
    CELL,
    CALL_TYPE,
    SECOND,
    DURATION,
    PLAN,
    JOINED,
    REGION;

    private static final int STRIDE = 16;
    private static final long SPARK_SEED = 42;
    private static final long PRIME_1 = 0x9E3779B185EBCA87L;
    private static final long PRIME_2 = 0xC2B2AE3D27D4EB4FL;
    private static final long PRIME_3 = 0x165667B19E3779F9L;
    private static final long PRIME_4 = 0x85EBCA77C2B2AE63L;
    private static final long PRIME_5 = 0x27D4EB2F165667C5L;

    /** A number from 0 up to, but not including, the bound. */
    long below(long bound, long seed, long row) {
        return Math.floorMod(hash(row * STRIDE + ordinal(), hash(seed, SPARK_SEED)), bound);
    }

    /** {@link #below} as a Spark SQL expression, given one for the row's number. */
    String belowInSql(long bound, long seed, String row) {
        return "pmod(xxhash64(" + seed + "L, (" + row + ") * " + STRIDE + " + " + ordinal() + "), " + bound + ")";
    }

    private static long hash(long input, long seed) {
        long hash = (seed + PRIME_5 + Long.BYTES) ^ (Long.rotateLeft(input * PRIME_2, 31) * PRIME_1);
        hash = Long.rotateLeft(hash, 27) * PRIME_1 + PRIME_4;
        hash = (hash ^ (hash >>> 33)) * PRIME_2;
        hash = (hash ^ (hash >>> 29)) * PRIME_3;
        return hash ^ (hash >>> 32);
    }
}
