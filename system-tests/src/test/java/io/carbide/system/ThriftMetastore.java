package io.carbide.system;

import java.net.InetSocketAddress;
import java.util.stream.Stream;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.RetryingHMSHandler;
import org.apache.hadoop.hive.metastore.TSetIpAddressProcessor;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/** Hive's metastore service on loopback. Its own main class can only listen on every address. */
public final class ThriftMetastore {
    private ThriftMetastore() {}

    /** @param arguments the port, then Hive settings as {@code key=value} */
    public static void main(String[] arguments) throws Exception {
        HiveConf conf = new HiveConf();
        Stream.of(arguments)
                .skip(1)
                .map(setting -> setting.split("=", 2))
                .forEach(setting -> conf.set(setting[0], setting[1]));
        TSetIpAddressProcessor<?> processor = new TSetIpAddressProcessor<>(
                RetryingHMSHandler.getProxy(conf, new HiveMetaStore.HMSHandler("test", conf, false), false));
        TServerSocket socket = new TServerSocket(new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[0])));
        new TThreadPoolServer(new TThreadPoolServer.Args(socket).processor(processor)).serve();
    }
}
