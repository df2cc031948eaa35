package io.carbide.engine.runaway;

import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells from a thread's stack whether an error may be thrown into it.
 *
 * <pre>
 * Pattern$Loop.match &lt; Matcher.find &lt; GeneratedClass.processNext &lt; ...    yes
 * FileChannel.write &lt; DiskBlockObjectWriter.write &lt; GeneratedClass.processNext &lt; ...    no
 * </pre>
 *
 * The thread must be in an expression or an operator, or in plain computing that one of those has called, and must
 * have taken no lock there. Such code changes only what belongs to its own statement, and whatever called it has to be
 * ready for a failure anyway. Code that is not listed is never broken off for a cancellation.
 */
final class SafePoints {
    static final Pattern EXPRESSION_OR_OPERATOR = anyOf(
            "org.apache.spark.sql.catalyst.expressions.*",
            "org.apache.spark.sql.execution.(aggregate.*|joins.*|window.*|GenerateExec*|ExpandExec*|SparkPlan$*)",
            "org.apache.spark.util.collection.(TimSort*|unsafe.sort.RadixSort)");

    static final Pattern COMPUTING = anyOf(
            "java.lang.(String*|AbstractStringBuilder|Character*|Math|StrictMath|FdLibm*|Integer|Long|Double|Float)",
            "java.lang.(Object|System|reflect.Method|reflect.Array)",
            "java.(math|text|time|util.regex|util.stream|nio.charset).*",
            "java.util.[A-Z]*",
            "jdk.internal.(math.*|util.ArraysSupport|misc.Unsafe|reflect.*MethodAccessor*)",
            "sun.(misc.Unsafe|nio.cs.*|security.provider.*)",
            "java.security.MessageDigest*",
            "com.sun.org.apache.*",
            "scala.(collection.*|runtime.*|math.*|util.matching.*|[A-Z]*)",
            "com.(fasterxml.jackson.core|univocity.parsers).*",
            "org.(codehaus.janino|apache.(datasketches|commons.(codec|lang3|text))).*",
            "org.apache.spark.unsafe.(Platform|UTF8StringBuilder|types.*|array.*|hash.*)",
            "org.apache.spark.sql.(types.*|vectorized.*|catalyst.([A-Z]*|util.*|trees.*|plans.*|json.*|csv.*))",
            "io.carbide.(engine.released|presto.function|optimizer.aggregate).*");

    /** What these leave half done stays so for every other statement, whatever they have called. */
    static final Set<String> NEVER_WITHIN = Set.of("<clinit>", "loadClass", "evictBlocksToFreeSpace");

    private static final Set<String> COPYING = Set.of("jdk.internal.misc.Unsafe", "java.lang.System");

    private SafePoints() {}

    /** In a pattern a star stands for any text, and a dot and a dollar for themselves. */
    private static Pattern anyOf(String... classes) {
        return Pattern.compile(String.join("|", List.of(classes))
                .replace(".", "\\.")
                .replace("$", "\\$")
                .replace("*", ".*"));
    }

    /** @param thread with its whole stack and the monitors that it holds */
    static boolean allowsStop(ThreadInfo thread) {
        StackTraceElement[] stack = thread.getStackTrace();
        int depth = depthOfOperator(stack);
        return depth < stack.length
                && Arrays.stream(stack, 0, depth).allMatch(frame -> isIn(COMPUTING, frame))
                && allowsLackOfMemory(thread);
    }

    /** All code must be ready for this error, which the JVM is about to throw at a place of its own choosing. */
    static boolean allowsLackOfMemory(ThreadInfo thread) {
        // The JVM would put the error off until some time after a native call has returned.
        return allowsPause(thread) && !thread.getStackTrace()[0].isNativeMethod();
    }

    /** Native code may hold up the garbage collector, but not the JVM's own copying, where greedy work spends its time. */
    static boolean allowsPause(ThreadInfo thread) {
        StackTraceElement[] stack = thread.getStackTrace();
        int depth = depthOfOperator(stack);
        return stack.length > 0
                && (!stack[0].isNativeMethod() || COPYING.contains(stack[0].getClassName()))
                && Arrays.stream(stack).noneMatch(frame -> NEVER_WITHIN.contains(frame.getMethodName()))
                && Arrays.stream(thread.getLockedMonitors()).allMatch(held -> held.getLockedStackDepth() > depth);
    }

    /** Of the innermost expression or operator, or else of the stack's end. */
    private static int depthOfOperator(StackTraceElement[] stack) {
        int depth = 0;
        while (depth < stack.length && !isIn(EXPRESSION_OR_OPERATOR, stack[depth])) {
            depth++;
        }
        return depth;
    }

    private static boolean isIn(Pattern classes, StackTraceElement frame) {
        return classes.matcher(frame.getClassName()).matches();
    }
}
