package io.carbide.service.http;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.concurrent.ThreadFactory;

/** Background threads, named so that a thread dump tells what they do. */
final class Threads {
    private Threads() {}

    static ThreadFactory named(String name) {
        return new ThreadFactoryBuilder()
                .setNameFormat(name + "-%d")
                .setDaemon(true)
                .build();
    }
}
