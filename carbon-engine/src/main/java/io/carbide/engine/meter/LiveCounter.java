package io.carbide.engine.meter;

import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.rpc.RpcEndpoint;
import org.apache.spark.rpc.RpcEndpointRef;
import org.apache.spark.rpc.RpcEnv;
import org.apache.spark.util.RpcUtils;
import org.jspecify.annotations.Nullable;
import scala.PartialFunction;
import scala.runtime.AbstractPartialFunction;
import scala.runtime.BoxedUnit;

/**
 * A sum that the driver can watch while tasks add to it, which an accumulator shows only once they have ended. It is for
 * progress alone: it lags a little, and a task that runs twice counts twice.
 */
public final class LiveCounter implements AutoCloseable {
    private final String name = "carbide-counter-" + UUID.randomUUID();
    private final AtomicLong sum = new AtomicLong();
    private final RpcEnv rpc;
    private final RpcEndpointRef endpoint;

    public LiveCounter(SparkContext spark) {
        this.rpc = spark.env().rpcEnv();
        this.endpoint = rpc.setupEndpoint(name, new Receiver(rpc, sum));
    }

    public Meter meter() {
        return new Sender(name);
    }

    public long value() {
        return sum.get();
    }

    @Override
    public void close() {
        rpc.stop(endpoint);
    }

    private record Receiver(RpcEnv rpcEnv, AtomicLong sum) implements RpcEndpoint {
        @Override
        public PartialFunction<Object, BoxedUnit> receive() {
            return new AbstractPartialFunction<>() {
                @Override
                public boolean isDefinedAt(Object message) {
                    return message instanceof Long;
                }

                @Override
                public BoxedUnit apply(Object message) {
                    sum.addAndGet((Long) message);
                    return BoxedUnit.UNIT;
                }
            };
        }
    }

    private static final class Sender implements Meter {
        private static final long serialVersionUID = 1L;

        private final String name;
        private transient @Nullable RpcEndpointRef driver;

        Sender(String name) {
            this.name = name;
        }

        @Override
        public void add(long amount) {
            if (driver == null) {
                driver = RpcUtils.makeDriverRef(
                        name, SparkEnv.get().conf(), SparkEnv.get().rpcEnv());
            }
            driver.send(amount);
        }
    }
}
