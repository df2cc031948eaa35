package io.carbide.testing;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.RetryingHMSHandler;
import org.apache.hadoop.hive.metastore.TSetIpAddressProcessor;
import org.apache.thrift.server.TServer;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/** Hive's metastore service on loopback. Its own main class can only listen on every address. */
public final class MetastoreService implements AutoCloseable {
    private final int port;
    private final TServer server;

    public MetastoreService(HiveConf conf, int port) throws Exception {
        this.port = port;
        TSetIpAddressProcessor<?> processor = new TSetIpAddressProcessor<>(
                RetryingHMSHandler.getProxy(conf, new HiveMetaStore.HMSHandler("test", conf, false), false));
        TServerSocket socket = new TServerSocket(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        server = new TThreadPoolServer(new TThreadPoolServer.Args(socket).processor(processor));
        new Thread(server::serve, "metastore service").start();
    }

    /** @param arguments the port, then Hive settings as {@code key=value} */
    public static void main(String[] arguments) throws Exception {
        HiveConf conf = new HiveConf();
        for (int i = 1; i < arguments.length; i++) {
            String[] setting = arguments[i].split("=", 2);
            conf.set(setting[0], setting[1]);
        }
        new MetastoreService(conf, Integer.parseInt(arguments[0]));
    }

    public String uri() {
        return "thrift://127.0.0.1:" + port;
    }

    @Override
    public void close() {
        server.stop();
    }
}
