package io.carbide.presto.function;

import static com.google.common.base.Preconditions.checkArgument;

/** Mathematics for the {@link Library}. Outside its domain a function gives NaN or an infinity, where Spark gives NULL. */
final class MathFunctions {
    private MathFunctions() {}

    static double power(double base, double exponent) {
        return Math.pow(base, exponent);
    }

    static double sqrt(double x) {
        return Math.sqrt(x);
    }

    static double cbrt(double x) {
        return Math.cbrt(x);
    }

    static double exp(double x) {
        return Math.exp(x);
    }

    static double ln(double x) {
        return Math.log(x);
    }

    static double log2(double x) {
        return log(2, x);
    }

    static double log10(double x) {
        return Math.log10(x);
    }

    static double log(double base, double x) {
        return Math.log(x) / Math.log(base);
    }

    static double pi() {
        return Math.PI;
    }

    static double e() {
        return Math.E;
    }

    static double sin(double x) {
        return Math.sin(x);
    }

    static double cos(double x) {
        return Math.cos(x);
    }

    static double tan(double x) {
        return Math.tan(x);
    }

    static double asin(double x) {
        return Math.asin(x);
    }

    static double acos(double x) {
        return Math.acos(x);
    }

    static double atan(double x) {
        return Math.atan(x);
    }

    static double atan2(double y, double x) {
        return Math.atan2(y, x);
    }

    static double cosh(double x) {
        return Math.cosh(x);
    }

    static double tanh(double x) {
        return Math.tanh(x);
    }

    static double degrees(double radians) {
        return Math.toDegrees(radians);
    }

    static double radians(double degrees) {
        return Math.toRadians(degrees);
    }

    static double nan() {
        return Double.NaN;
    }

    static double infinity() {
        return Double.POSITIVE_INFINITY;
    }

    static boolean isNan(double x) {
        return Double.isNaN(x);
    }

    static boolean isFinite(double x) {
        return Double.isFinite(x);
    }

    static boolean isInfinite(double x) {
        return Double.isInfinite(x);
    }

    static long bitwiseAnd(long left, long right) {
        return left & right;
    }

    static long bitwiseOr(long left, long right) {
        return left | right;
    }

    static long bitwiseXor(long left, long right) {
        return left ^ right;
    }

    static long bitwiseNot(long bits) {
        return ~bits;
    }

    static long fromBase(String digits, long radix) {
        return Long.parseLong(digits, checked(radix));
    }

    static String toBase(long number, long radix) {
        return Long.toString(number, checked(radix));
    }

    private static int checked(long radix) {
        checkArgument(radix >= Character.MIN_RADIX && radix <= Character.MAX_RADIX, "the radix must be from 2 to 36");
        return (int) radix;
    }

    static long widthBucket(double x, double from, double to, long buckets) {
        checkArgument(buckets > 0, "the number of buckets must be positive");
        checkArgument(
                !Double.isNaN(x) && Double.isFinite(from) && Double.isFinite(to) && from != to,
                "invalid bounds or NaN");
        double low = Math.min(from, to);
        double high = Math.max(from, to);
        long bucket = x >= high ? Math.addExact(buckets, 1) : (long) (buckets * (x - low) / (high - low) + 1);
        long ascending = x < low ? 0 : bucket;
        return from < to ? ascending : buckets - ascending + 1;
    }
}
