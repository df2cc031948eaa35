package io.carbide.store.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.commons.lang3.function.Failable;
import org.junit.jupiter.api.Test;

class SideBySideTest {
    private static final List<Integer> ITEMS = IntStream.range(0, 40).boxed().toList();

    @Test
    void eachItemIsDoneOnceWithOthersBesideIt() throws IOException {
        CyclicBarrier fourAtOnce = new CyclicBarrier(4);
        List<Integer> done = new CopyOnWriteArrayList<>();
        SideBySide.run(ITEMS, 4, item -> {
            Failable.run(() -> fourAtOnce.await(30, TimeUnit.SECONDS));
            done.add(item);
        });
        assertThat(done).containsExactlyInAnyOrderElementsOf(ITEMS);
    }

    @Test
    void aFailureIsThrownOnlyWhenTheOthersHaveEnded() {
        Thread caller = Thread.currentThread();
        CyclicBarrier allBegun = new CyclicBarrier(4);
        AtomicInteger ended = new AtomicInteger();
        assertThatThrownBy(() -> SideBySide.run(ITEMS.subList(0, 4), 4, item -> {
                    Failable.run(() -> allBegun.await(30, TimeUnit.SECONDS));
                    if (Thread.currentThread() == caller) {
                        throw new IOException("refused");
                    }
                    Failable.run(() -> Thread.sleep(50));
                    ended.incrementAndGet();
                }))
                .hasMessage("refused");
        assertThat(ended).hasValue(3);
    }
}
