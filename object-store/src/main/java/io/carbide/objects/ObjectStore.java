package io.carbide.objects;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * A MinIO server with one bucket, in a process on loopback. Carbide reaches it through a {@link Relay}; the methods here
 * go to it directly. It needs {@code minio} on the {@code PATH}, and ends with this JVM at the latest.
 */
public final class ObjectStore implements AutoCloseable {
    public static final String ACCESS_KEY = "carbide-access-key";
    public static final String SECRET_KEY = "carbide-secret-key";

    private static final String BUCKET = "bucket";
    private static final Duration START_LIMIT = Duration.ofMinutes(1);

    private final Process process;
    private final S3Client client;
    private final Relay relay;

    /** @param folder may hold the objects of an earlier run */
    public ObjectStore(Path folder) throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Path root = Files.createDirectories(folder).toAbsolutePath();
        // A folder on its disk is a bucket.
        Files.createDirectories(root.resolve("data").resolve(BUCKET));
        ProcessBuilder command = new ProcessBuilder(
                        "minio", "server", "--quiet", "--certs-dir", "certs", "--address", "127.0.0.1:" + port, "data")
                .directory(root.toFile())
                .redirectErrorStream(true)
                .redirectOutput(root.resolve("minio.out").toFile());
        command.environment()
                .putAll(Map.of(
                        "MINIO_ROOT_USER",
                        ACCESS_KEY,
                        "MINIO_ROOT_PASSWORD",
                        SECRET_KEY,
                        "MINIO_BROWSER",
                        "off",
                        "MINIO_UPDATE",
                        "off"));
        process = command.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        client = S3Client.builder()
                .endpointOverride(URI.create("http://127.0.0.1:" + port))
                .forcePathStyle(true)
                .region(Region.US_EAST_1)
                .credentialsProvider(
                        StaticCredentialsProvider.create(AwsBasicCredentials.create(ACCESS_KEY, SECRET_KEY)))
                .build();
        awaitStart(root);
        relay = new Relay(port);
    }

    private void awaitStart(Path folder) throws IOException {
        Instant deadline = Instant.now().plus(START_LIMIT);
        while (true) {
            try {
                client.headBucket(request -> request.bucket(BUCKET));
                return;
            } catch (SdkException notYet) {
                if (!process.isAlive() || Instant.now().isAfter(deadline)) {
                    process.destroyForcibly();
                    throw new IOException("MinIO did not start; see its output in " + folder, notYet);
                }
                LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
            }
        }
    }

    public Relay relay() {
        return relay;
    }

    /** The location of a key, or of a folder of keys. */
    public String url(String key) {
        return "s3a://" + BUCKET + "/" + key;
    }

    /** Carbide's settings that lead to this store, with its keys. */
    public Map<String, String> settings() {
        return Map.of(
                "spark.hadoop.fs.s3a.endpoint",
                "http://127.0.0.1:" + relay.port(),
                "spark.hadoop.fs.s3a.endpoint.region",
                Region.US_EAST_1.id(),
                "spark.hadoop.fs.s3a.path.style.access",
                "true",
                "spark.hadoop.fs.s3a.access.key",
                ACCESS_KEY,
                "spark.hadoop.fs.s3a.secret.key",
                SECRET_KEY);
    }

    /** The same as lines of a configuration file. */
    public String configuration() {
        return settings().entrySet().stream()
                .map(setting -> setting.getKey() + " = " + setting.getValue() + "\n")
                .collect(Collectors.joining());
    }

    /** Without those that stand for folders. */
    public List<String> keys(String prefix) {
        return client.listObjectsV2Paginator(request -> request.bucket(BUCKET).prefix(prefix)).contents().stream()
                .map(S3Object::key)
                .filter(key -> !key.endsWith("/"))
                .toList();
    }

    /** The keys whose uploads in parts have been begun, and neither completed nor aborted. */
    public List<String> unfinishedUploads() {
        return client.listMultipartUploads(request -> request.bucket(BUCKET)).uploads().stream()
                .map(MultipartUpload::key)
                .toList();
    }

    public void beginUpload(String key) {
        client.createMultipartUpload(request -> request.bucket(BUCKET).key(key));
    }

    public byte[] get(String key) {
        return client.getObjectAsBytes(request -> request.bucket(BUCKET).key(key))
                .asByteArray();
    }

    public void put(String key, byte[] contents) {
        client.putObject(request -> request.bucket(BUCKET).key(key), RequestBody.fromBytes(contents));
    }

    public void delete(String key) {
        client.deleteObject(request -> request.bucket(BUCKET).key(key));
    }

    @Override
    public void close() throws IOException {
        relay.close();
        client.close();
        process.destroyForcibly().onExit().join();
    }
}
