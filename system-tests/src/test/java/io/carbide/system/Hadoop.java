package io.carbide.system;

import io.carbide.testing.Ports;
import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.functional.RemoteIterators;

/** HDFS, and YARN if asked for, as a process for each daemon on loopback. */
final class Hadoop implements RemoteStorage {
    private static final String NAME_NODE = "org.apache.hadoop.hdfs.server.namenode.NameNode";

    private final Path folder;
    private final int port = Ports.reserve();
    private final List<Daemon> daemons = new ArrayList<>();
    private Daemon nameNode;

    Hadoop(Path folder) throws IOException {
        this.folder = folder;
        Configuration site = new Configuration(false);
        site.set("fs.defaultFS", url());
        site.set("hadoop.tmp.dir", folder.toString());
        site.set("dfs.replication", "1");
        site.set("dfs.namenode.safemode.extension", "0");
        site.set("dfs.heartbeat.interval", "1s");
        for (String address : List.of(
                "dfs.namenode.http-address",
                "dfs.datanode.address",
                "dfs.datanode.ipc.address",
                "dfs.datanode.http.address")) {
            site.set(address, Daemon.LOOPBACK + ":0");
        }
        // The jar has none of the web pages, and the daemons do not start without their folders.
        for (String pages : List.of("hdfs", "datanode", "static")) {
            Files.createDirectories(folder.resolve("webapps").resolve(pages));
        }
        write(site, "core-site.xml");
        write(site, "hdfs-site.xml");
        start("format", NAME_NODE, "-format").succeed();
        bringBack();
        start("datanode", "org.apache.hadoop.hdfs.server.datanode.DataNode")
                .awaitOutput("Successfully sent block report");
    }

    @Override
    public void bringBack() throws IOException {
        nameNode = start("namenode", NAME_NODE).awaitPort(port);
    }

    /** Kills the NameNode. */
    @Override
    public void takeAway() {
        nameNode.close();
    }

    void startYarn() throws IOException {
        Configuration site = new Configuration(false);
        for (String address : List.of(
                "resourcemanager.address",
                "resourcemanager.scheduler.address",
                "resourcemanager.resource-tracker.address",
                "resourcemanager.admin.address",
                "resourcemanager.webapp.address",
                "nodemanager.address",
                "nodemanager.localizer.address",
                "nodemanager.webapp.address")) {
            site.set("yarn." + address, Daemon.LOOPBACK + ":" + Ports.reserve());
        }
        site.set("yarn.nodemanager.hostname", Daemon.LOOPBACK);
        site.set(
                "yarn.resourcemanager.scheduler.class",
                "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fifo.FifoScheduler");
        site.set("yarn.nodemanager.vmem-check-enabled", "false");
        site.set("yarn.nodemanager.disk-health-checker.enable", "false");
        site.set("yarn.nodemanager.log-dirs", folder.resolve("containers").toString());
        site.set("yarn.nodemanager.env-whitelist", "JAVA_HOME,SPARK_LOCAL_IP");
        site.set("yarn.nodemanager.container-localizer.java.opts", "-Xmx256m");
        write(site, "yarn-site.xml");
        start("resourcemanager", "org.apache.hadoop.yarn.server.resourcemanager.ResourceManager")
                .awaitOutput("Transitioned to active state");
        start("nodemanager", "org.apache.hadoop.yarn.server.nodemanager.NodeManager")
                .awaitOutput("Registered with ResourceManager");
    }

    private void write(Configuration site, String name) throws IOException {
        try (Writer out =
                Files.newBufferedWriter(Files.createDirectories(settings()).resolve(name))) {
            site.writeXml(out);
        }
    }

    /** The block size of each file under a folder. */
    List<Long> blockSizesIn(String path) throws IOException {
        try (FileSystem files = FileSystem.newInstance(URI.create(url()), new Configuration())) {
            return RemoteIterators.toList(files.listFiles(new org.apache.hadoop.fs.Path(url(path)), true)).stream()
                    .map(FileStatus::getBlockSize)
                    .toList();
        }
    }

    private Daemon start(String name, String... arguments) throws IOException {
        Files.writeString(
                folder.resolve("log4j.properties"),
                "log4j.rootLogger=INFO,out\nlog4j.appender.out=org.apache.log4j.ConsoleAppender\nlog4j.appender.out.layout=org.apache.log4j.SimpleLayout\n");
        String classPath =
                String.join(":", folder.toString(), settings().toString(), System.getProperty("java.class.path"));
        Daemon daemon = Daemon.java(folder.resolve(name + ".out"), classPath, Map.of(), arguments);
        daemons.add(daemon);
        return daemon;
    }

    /** The folder for {@code HADOOP_CONF_DIR}. */
    Path settings() {
        return folder.resolve("etc");
    }

    @Override
    public String url(String path) {
        return url() + "/" + path;
    }

    @Override
    public List<String> hadoopSettings() {
        return List.of("dfs.replication=1");
    }

    String url() {
        return "hdfs://" + Daemon.LOOPBACK + ":" + port;
    }

    @Override
    public void close() {
        daemons.forEach(Daemon::close);
    }
}
