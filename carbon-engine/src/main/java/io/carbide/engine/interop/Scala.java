package io.carbide.engine.interop;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.rdd.RDD;
import scala.Function1;
import scala.Function2;
import scala.Option;
import scala.PartialFunction;
import scala.collection.JavaConverters;
import scala.collection.Seq;
import scala.reflect.ClassTag;
import scala.runtime.AbstractPartialFunction;

/** Conversions between Java's and Scala's collections and functions. */
public final class Scala {
    private Scala() {}

    /** An immutable, serializable Scala list. */
    public static <T> Seq<T> seq(Collection<? extends T> items) {
        return JavaConverters.asScalaBuffer(new ArrayList<T>(items)).toList();
    }

    public static <T> Seq<T> seqOf(T item) {
        return seq(List.of(item));
    }

    public static <T> Seq<T> emptySeq() {
        return seq(List.of());
    }

    public static <T> List<T> list(Seq<T> items) {
        return JavaConverters.seqAsJavaList(items);
    }

    public static <K, V> Map<K, V> map(scala.collection.Map<K, V> entries) {
        return JavaConverters.mapAsJavaMap(entries);
    }

    public static <K, V> scala.collection.immutable.Map<K, V> scalaMap(Map<K, V> entries) {
        scala.collection.immutable.Map<K, V> result = new scala.collection.immutable.HashMap<>();
        for (Map.Entry<K, V> entry : entries.entrySet()) {
            result = result.updated(entry.getKey(), entry.getValue());
        }
        return result;
    }

    public static <T> Optional<T> optional(Option<T> option) {
        return option.isDefined() ? Optional.ofNullable(option.get()) : Optional.empty();
    }

    public static <T> Option<T> option(Optional<? extends T> optional) {
        return Option.apply(optional.orElse(null));
    }

    public static <T> Iterator<T> iterator(scala.collection.Iterator<T> iterator) {
        return JavaConverters.asJavaIterator(iterator);
    }

    public static <T> scala.collection.Iterator<T> scalaIterator(Iterator<T> iterator) {
        return JavaConverters.asScalaIterator(iterator);
    }

    public static <T> ClassTag<T> tag(Class<T> type) {
        return scala.reflect.ClassTag$.MODULE$.apply(type);
    }

    /** A rewrite for Catalyst's {@code transform} methods, which leaves a node alone by returning it. */
    public static <T> PartialFunction<T, T> rewrite(UnaryOperator<T> rewrite) {
        return new AbstractPartialFunction<>() {
            @Override
            public boolean isDefinedAt(T node) {
                return true;
            }

            @Override
            public T apply(T node) {
                return rewrite.apply(node);
            }

            @Override
            @SuppressWarnings("unchecked")
            public <A extends T, B> B applyOrElse(A node, Function1<A, B> otherwise) {
                return (B) rewrite.apply(node);
            }
        };
    }

    /** Gives each partition's result. Spark would parse the byte code of a lambda, as of those in its own actions, for each job. */
    @SuppressWarnings("unchecked")
    public static <T, R> List<R> runJob(RDD<T> rows, Function<Iterator<T>, R> task, Class<R> result) {
        return List.of((R[]) rows.context().runJob(rows, new Job<>(task), tag(result)));
    }

    private record Job<T, R>(Function<Iterator<T>, R> task)
            implements Function2<TaskContext, scala.collection.Iterator<T>, R>, Serializable {
        @Override
        public R apply(TaskContext context, scala.collection.Iterator<T> rows) {
            try {
                return task.call(iterator(rows));
            } catch (Exception e) {
                return ExceptionUtils.rethrow(e);
            }
        }
    }
}
