package io.carbide.service.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.ObjectArrays;
import io.carbide.ingest.file.Limits;
import io.carbide.service.TestServer;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadCommandTest {
    private static final String CALLS =
            "msisdn,start_time,charge\n1,2025-01-05 10:00:00,1.50\n2,2025-01-06 10:00:00,2.50\n3,2025-02-07 10:00:00,3.00\n";

    private final TestServer server = TestServer.shared();

    @TempDir
    private Path folder;

    private String file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }

    private String[] line(String table, String... arguments) {
        return Stream.concat(
                        Stream.of("load", "--url", server.url().toString(), "--table", table), Stream.of(arguments))
                .toArray(String[]::new);
    }

    private Cli load(String table, String... arguments) {
        return succeeded(Cli.run(line(table, arguments)));
    }

    private static Cli succeeded(Cli run) {
        assertThat(run.status()).as(run.err()).isZero();
        return run;
    }

    private String failure(String table, String... arguments) {
        Cli run = Cli.run(line(table, arguments));
        assertThat(run.status()).as(run.out() + run.err()).isEqualTo(1);
        assertThat(run.out()).isEmpty();
        return run.err();
    }

    private void createCalls(String table) {
        server.rows(
                "CREATE TABLE " + table
                        + " (msisdn STRING, start_time TIMESTAMP, charge DECIMAL(10,2)) PARTITIONED BY (call_day DATE)"
                        + " TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='2025-02-01, 2025-03-01', 'SORT_COLUMNS'='msisdn')");
        server.rows("CREATE MAPPING ON " + table + " (start_time) AS to_date(start_time)");
    }

    private String totals(String table) {
        return server.rows("SELECT count(*), sum(charge) FROM " + table);
    }

    private List<Path> filesOf(String table) {
        File database = server.dataFolder().resolve("warehouse/default.tables").toFile();
        return Stream.of(requireNonNull(database.listFiles((parent, name) -> name.startsWith(table + "-"))))
                .flatMap(root -> FileUtils.listFiles(root, null, true).stream())
                // Upkeep adds these in its own time.
                .filter(file -> !file.getName().endsWith(".statistics")
                        && !file.getParent().endsWith("/writes"))
                .map(File::toPath)
                .sorted()
                .toList();
    }

    @Test
    void uploadsTheKeysOfFolders() throws IOException {
        for (String city : List.of("city=a+b \"c\"", "city=Z%C3%BCrich%2F1")) {
            Files.createDirectories(folder.resolve("env=test/sales/" + city + "/zip=01"));
            file("env=test/sales/" + city + "/zip=01/part.csv", "n\n1\n");
        }
        file("env=test/sales/_SUCCESS", "");
        String sales = folder.resolve("env=test/sales").toString();
        load("keyed", "--create", "--label", "a", sales);
        assertThat(server.rows("SELECT * FROM keyed ORDER BY city"))
                .contains("Zürich/1", "a+b ", "01")
                .doesNotContain("test");
        Files.move(Path.of(sales, "city=Z%C3%BCrich%2F1"), Path.of(sales, "city=Bern"));
        assertThat(failure("keyed", "--label", "a", sales)).contains("different content");
        server.rows("CREATE TABLE unkeyed (n INT)");
        assertThat(load("unkeyed", sales).err()).contains("Left out the folders' key 'city'");
    }

    private List<String> uploads() {
        return Stream.of(requireNonNull(
                        server.dataFolder().resolve("tmp").toFile().list()))
                .filter(name -> name.startsWith("upload"))
                .toList();
    }

    @Test
    void loadsAFolderOfMixedFilesAndStandardInputAsOneCommit() throws IOException {
        createCalls("load_mixed");
        file("a.csv", CALLS);
        file("b; \"2\".jsonl", "{\"msisdn\": \"4\", \"start_time\": \"2025-03-01T00:00:00.000250Z\", \"charge\": 4}");
        file("_SUCCESS", "");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("c.tsv.gz")))) {
            out.write(CALLS.replace(',', '\t').getBytes(UTF_8));
        }
        Cli run = succeeded(Cli.piping(CALLS, line("load_mixed", folder.toString(), "-")));
        assertThat(run.out())
                .matches(
                        "Loaded 10 rows from 4 files into 3 partitions of default.load_mixed in \\S+ s \\(\\d+ rows?/s\\).\n");
        assertThat(run.err()).isEqualToIgnoringNewLines("Warning: Timestamps cut to milliseconds: 1");
        assertThat(server.rows(
                        "SELECT msisdn, start_time, charge, call_day FROM load_mixed WHERE call_day > '2025-02-28'"))
                .isEqualTo("[[\"4\",\"2025-03-01 00:00:00\",\"4.00\",\"2025-03-01\"]]");
        assertThat(
                        server.rows(
                                "SELECT rows, files, label, file_names LIKE '%b; _2_.jsonl%' FROM system.loads WHERE table_name = 'load_mixed'"))
                .isEqualTo("[[10,4,null,true]]");
    }

    @Test
    void tellsWhatAMergeDidAndWhichColumnsCame() throws IOException {
        server.rows("CREATE TABLE load_merged (id INT, seq INT)");
        server.rows("INSERT INTO load_merged VALUES (1, 1), (2, 1), (3, 5)");
        String changes = file("changes.csv", "op,id,seq,plan\nU,1,2,gold\nD,2,2,\nU,3,2,late\nI,4,1,\n");
        Cli run = load(
                "load_merged", "--merge-on=id", "--latest-by=seq", "--delete-when=op = 'D'", "--add-columns", changes);
        assertThat(run.out())
                .startsWith("Added 1 column: plan STRING.\nLoaded 4 rows from 1 file into default.load_merged")
                .endsWith("Inserted 1, updated 1, deleted 1 and skipped 1.\n");
        assertThat(server.rows("SELECT * FROM load_merged ORDER BY id"))
                .isEqualTo("[[1,2,\"gold\"],[3,5,null],[4,1,null]]");
    }

    @Test
    void aFailedLoadLeavesNothing() throws IOException {
        createCalls("load_failed");
        List<Path> before = filesOf("load_failed");
        String good = file("good.csv", CALLS);
        String bad = file("bad.csv", CALLS + "4,2025-02-30 10:00:00,1\n");
        assertThat(failure("load_failed", "--label", "x", good, bad))
                .contains(bad + ", line 5, column start_time: '2025-02-30 10:00:00' is an impossible", "BAD_ROW");
        assertThat(failure("load_failed", "--expect-rows", "4", good)).contains("hold 3 rows, but --expect-rows is 4");
        assertThat(failure(
                        "load_failed",
                        file("day.csv", "msisdn,start_time,charge,call_day\n1,2025-01-05 10:00:00,1,2025-01-06")))
                .contains(
                        "day.csv, line 2: the row breaks the mapping of default.load_failed",
                        "but call_day is 2025-01-06");
        assertThat(failure("load_never", "--create", bad)).contains("line 5");
        assertThat(failure("load_never", good)).contains("TABLE_NOT_FOUND");
        assertThat(totals("load_failed")).isEqualTo("[[0,null]]");
        assertThat(filesOf("load_failed")).isNotEmpty().isEqualTo(before);
        assertThat(filesOf("load_never")).isEmpty();
        assertThat(uploads()).isEmpty();
        assertThat(load("load_failed", "--label", "x", "--expect-rows", "3", good)
                        .out())
                .startsWith("Loaded 3 rows");
    }

    @Test
    void aLabelCommitsOnce() throws IOException {
        String calls = file("calls.csv", CALLS);
        List<String> outputs = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> load("load_once", "--create", "--label", "night 1", calls),
                        task -> new Thread(task).start()))
                .limit(3)
                .toList()
                .stream()
                .map(run -> run.join().out())
                .sorted()
                .toList();
        assertThat(outputs.get(0)).startsWith("CREATE TABLE");
        assertThat(outputs.subList(1, 3))
                .allSatisfy(out -> assertThat(out).contains("already committed").endsWith(outputs.get(0)));
        assertThat(load("load_once", "--label", "night 1", file("renamed.csv", CALLS))
                        .out())
                .contains("already committed");
        assertThat(failure("load_once", "--label", "night 1", file("other.csv", CALLS.replace("1.50", "1.51"))))
                .contains("LABEL_CONFLICT");
        assertThat(failure("load_once", "--label", "night 1", "--timezone", "Asia/Tokyo", calls))
                .contains("LABEL_CONFLICT");
        assertThat(totals("load_once")).isEqualTo("[[3,\"7.00\"]]");
        assertThat(server.rows("SELECT label FROM system.loads WHERE table_name = 'load_once'"))
                .isEqualTo("[[\"night 1\"]]");
    }

    @Test
    void aLoadThatWasUndoneCanRunAgainAndItsLabelComesBackWithIt() throws IOException {
        createCalls("load_undone");
        String calls = file("calls.csv", CALLS);
        long before = Long.parseLong(
                server.rows("SHOW VERSIONS FOR TABLE load_undone").split("\\D+")[1]);
        List<String> outputs = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> load("load_undone", "--label", "a", calls), task -> new Thread(task).start()))
                .limit(3)
                .toList()
                .stream()
                .map(run -> run.join().out())
                .toList();
        assertThat(outputs).filteredOn(out -> out.contains("already committed")).hasSize(2);

        server.rows("RESTORE TABLE load_undone TO VERSION AS OF " + before);
        assertThat(server.rows("SELECT label FROM system.loads WHERE table_name = 'load_undone'"))
                .isEqualTo("[]");
        assertThat(load("load_undone", "--label", "a", file("other.csv", CALLS.replace("1.50", "1.51")))
                        .out())
                .startsWith("Loaded 3 rows");

        server.rows("RESTORE TABLE load_undone TO VERSION AS OF " + (before + 1));
        assertThat(load("load_undone", "--label", "a", calls).out()).contains("already committed");
        assertThat(totals("load_undone")).isEqualTo("[[3,\"7.00\"]]");

        server.rows("ALTER TABLE load_undone SET TBLPROPERTIES ('LABEL_RETENTION'='0 seconds')");
        assertThat(load("load_undone", "--label", "a", calls).out()).startsWith("Loaded 3 rows");
    }

    @Test
    void rejectsComeBackEvenOnARepeatAndLoadOnceMended() throws IOException {
        createCalls("load_rejects");
        Path rejects = folder.resolve("rejects.csv");
        String[] call = {
            "--label",
            "a",
            "--max-bad-rows",
            "1",
            "--rejects",
            rejects.toString(),
            file("calls.csv", CALLS + "4,2025-01-05 10:00:00,four\n")
        };
        assertThat(load("load_rejects", call).out()).contains("Loaded 3 rows", "Left out 1 bad row.");
        String written = Files.readString(rejects);
        Files.delete(rejects);
        load("load_rejects", call);
        assertThat(Files.readString(rejects)).isEqualTo(written).contains("calls.csv,5,");
        load("load_rejects", file("mended.csv", written.replace(",four\n", ",4\n")));
        assertThat(totals("load_rejects")).isEqualTo("[[4,\"11.00\"]]");
    }

    @Test
    void mendedRejectsGetTheDefaultsThatTheirFilesLeftToTheTable() throws IOException {
        server.rows("CREATE TABLE load_marks (n INT, tier STRING DEFAULT 'basic')");
        String rejects = folder.resolve("rejects.csv").toString();
        load(
                "load_marks",
                "--max-bad-rows=9",
                "--rejects=" + rejects,
                file("short.csv", "n\n?1\n"),
                file("long.csv", "n,tier\n?2,\n?3,gold\n?4,_reject_default\n"),
                file("keys.jsonl", "{\"n\": \"?5\"}\n{\"n\": \"?6\", \"tier\": null}\n"));
        // Refused once more, the rows keep their marks.
        load(
                "load_marks",
                "--max-bad-rows=9",
                "--rejects=" + rejects,
                file("again.csv", Files.readString(Path.of(rejects))));
        load("load_marks", file("mended.csv", Files.readString(Path.of(rejects)).replace("?", "")));

        assertThat(server.rows("SELECT n, tier FROM load_marks ORDER BY n").toString())
                .isEqualTo("[[1,\"basic\"],[2,null],[3,\"gold\"],[4,\"_reject_default\"],[5,\"basic\"],[6,null]]");
    }

    @Test
    void rowsThatBreakAMappingOrHaveExpiredAreBadRows() throws IOException {
        server.rows(
                "CREATE TABLE load_rules (began DATE, ended DATE, n INT) PARTITIONED BY (y SMALLINT) TBLPROPERTIES ('RETENTION'='100 years', 'RETENTION_COLUMN'='ended')");
        server.rows("CREATE MAPPING ON load_rules (began) AS year(began)");
        server.rows("CREATE MAPPING ON load_rules (ended) AS year(ended)");
        String rows = file(
                "rows.csv",
                "began,ended,n\n2025-01-01,2025-01-02,1\n1900-01-01,1900-01-02,2\n2024-12-31,2025-01-01,3\n,,4\n");
        Path rejects = folder.resolve("rejects.csv");
        String[] call = {"--label", "a", "--max-bad-rows", "2", "--rejects", rejects.toString(), rows};

        assertThat(failure("load_rules", rows))
                .contains("rows.csv, line 3: the row has already expired: ended is 1900-01-02");
        assertThat(load("load_rules", call).err())
                .contains(
                        "line 3: the row has already expired",
                        "line 4: the row breaks the mapping",
                        "is 2025, but y is 2024");
        String written = Files.readString(rejects);
        Files.delete(rejects);
        load("load_rules", call);

        assertThat(rejects).content().isEqualTo(written).hasLineCount(3);
        assertThat(server.rows("SELECT y FROM load_rules ORDER BY y")).isEqualTo("[[null],[2025]]");
    }

    @Test
    void progressRisesWithinASingleTask() throws Exception {
        server.rows("CREATE TABLE load_watched (n INT, text STRING) TBLPROPERTIES ('SORT_COLUMNS'='text')");
        String rows = IntStream.range(0, 300_000)
                .mapToObj(n -> n + ",t" + n)
                .collect(Collectors.joining("\n", "n,text\n", ""));
        CompletableFuture<HttpResponse<String>> reply = CompletableFuture.supplyAsync(
                () -> server.send("POST", "/api/v1/load?table=load_watched&ticket=watched", rows),
                task -> new Thread(task).start());
        List<Double> seen = new ArrayList<>();

        await().pollInterval(Duration.ofMillis(2)).atMost(Duration.ofMinutes(1)).until(() -> {
            TestServer.json(server.send("GET", "/api/v1/load/watched", ""))
                    .findValues("progress")
                    .forEach(share -> seen.add(share.asDouble()));
            return reply.isDone();
        });

        assertThat(reply.get().body()).contains("\"rows\":300000");
        assertThat(seen)
                .isSorted()
                .as("while reading, and while writing")
                .anyMatch(share -> share > 0 && share < 0.49)
                .anyMatch(share -> share > 0.5 && share < 0.98);
    }

    @Test
    void overwritesJustTheMatchingRows() throws IOException {
        createCalls("load_fix");
        load("load_fix", file("calls.csv", CALLS + "9,,9.00\n"));
        String fix = file("fix.csv", "msisdn,start_time,charge\n1,2025-01-05 11:00:00,10\n5,2025-01-05 12:00:00,20\n");
        List<Path> before = filesOf("load_fix");
        assertThat(failure("load_fix", "--overwrite-where", "msisdn = '1'", "--max-bad-rows", "5", fix))
                .contains("line 3: the row does not match --overwrite-where");
        assertThat(failure("load_fix", "--overwrite-where", "nope = 1", fix))
                .contains("Invalid --overwrite-where", "nope");
        assertThat(failure("load_fix", "--overwrite-where", "call_day = '2025-01-05' AND", fix))
                .contains("Invalid --overwrite-where: The expression is incomplete after AND");
        assertThat(failure("load_fix", "--overwrite-where", "rand() < 2", fix)).contains("deterministic");
        assertThat(load("load_fix", "--dry-run", "--overwrite-where", "call_day = '2025-01-05'", fix)
                        .out())
                .contains("would load 2 rows", "Would remove 1 row ");
        assertThat(filesOf("load_fix")).isEqualTo(before);
        assertThat(load(
                                "load_fix",
                                "--overwrite-where",
                                "to_date(start_time) = '2025-01-05' AND call_day < current_date() + 36500",
                                fix)
                        .out())
                .contains("Removed 1 row ");
        assertThat(totals("load_fix")).isEqualTo("[[5,\"44.50\"]]");
    }

    @Test
    void createsTheTableThatItPrints() throws IOException {
        String[] call = {
            "--create",
            "--sort-columns",
            "MSISDN",
            "--partition-by",
            "Start Time",
            "--range-info",
            "2025-02-01",
            file("calls.csv", CALLS)
        };
        String planned =
                load("load_new", ObjectArrays.concat("--dry-run", call)).out();
        assertThat(server.rows("SHOW TABLES LIKE 'load_new'")).isEqualTo("[]");
        String printed = load("load_new", call).out();
        String ddl = printed.substring(0, printed.indexOf(";\n"));
        assertThat(planned).startsWith(ddl + ";\nDry run: would load 3 rows from 1 file into 2 partitions");
        assertThat(ddl.replace("`", ""))
                .contains(
                        "msisdn STRING",
                        "start_time TIMESTAMP",
                        "charge DECIMAL(18,2)",
                        "'SORT_COLUMNS'='msisdn'",
                        "RANGE_INFO");
        assertThat(totals("load_new")).isEqualTo("[[3,\"7.00\"]]");
    }

    @Test
    void onlyAnAddedColumnMayBeMissing() throws IOException {
        createCalls("load_grown");
        server.rows("ALTER TABLE load_grown ADD COLUMNS (note STRING)");
        assertThat(load("load_grown", file("calls.csv", CALLS)).err())
                .contains("lacks the column note; its rows get NULL");
        assertThat(failure("load_grown", file("short.csv", "msisdn,start_time,note\n")))
                .contains("lacks the column charge");
    }

    @Test
    void readsAllowedServerPathsInParallel() throws IOException {
        Path landing = Files.createDirectories(server.dataFolder().resolveSibling("landing/day"));
        try (Writer out = Files.newBufferedWriter(landing.resolve("big.csv"))) {
            out.write("n,text\n");
            for (int n = 1; n <= 20_000; n++) {
                out.write((n % 9000 == 0 ? "bad" : n) + ",\"" + "x".repeat(1000) + "\n\"\n");
            }
        }
        server.rows("CREATE TABLE load_big (n INT, text STRING)");
        assertThat(failure("load_big", "--max-bad-rows", "1", "--server-path", landing.toString()))
                .contains("more bad rows than the 1");
        assertThat(load("load_big", "--max-bad-rows", "2", "--server-path", landing.toString())
                        .err())
                .contains("line 18000,", "line 36000,");
        assertThat(server.rows("SELECT count(*), sum(n), min(length(text)) FROM load_big"))
                .isEqualTo("[[19998,199983000,1001]]");
        assertThat(failure("load_big", "--server-path", file("elsewhere.csv", "n,text\n")))
                .contains("Loads may not read");
    }

    @Test
    void takesAFileAsTheBodyOfOneHttpCall() {
        HttpResponse<String> reply = server.send(
                server.request("POST", "/api/v1/load?table=load_http&create&null=NA&null=%3F", "a,b\n1,NA\n?,2\n")
                        .header("Content-Type", "application/x-www-form-urlencoded"));
        assertThat(TestServer.json(reply).path("rows").asLong())
                .as(reply.body())
                .isEqualTo(2);
        assertThat(server.rows("SELECT * FROM load_http ORDER BY a")).isEqualTo("[[null,2],[1,null]]");
        HttpResponse<String> wrong = server.send("POST", "/api/v1/load?table=load_http&dryrun=true", "a,b\n1,2\n");
        assertThat(wrong.statusCode()).isEqualTo(400);
        assertThat(wrong.body()).contains("has no option 'dryrun'");
    }

    @Test
    void refusesAnUploadThatIsTooLargeOrBreaksOff() throws IOException {
        server.rows("CREATE TABLE load_cut (n INT)");
        assertThat(postAndHangUp(Limits.UPLOAD_BYTES + 1)).contains("at most 100 GiB");
        assertThat(postAndHangUp(100)).doesNotContain("200 OK");
        await().until(() -> uploads().isEmpty());
        assertThat(server.rows("SELECT count(*) FROM load_cut")).isEqualTo("[[0]]");
    }

    private String postAndHangUp(long announcedBytes) throws IOException {
        try (Socket socket = new Socket(server.url().getHost(), server.url().getPort())) {
            socket.getOutputStream()
                    .write(("POST /api/v1/load?table=load_cut HTTP/1.1\r\nHost: localhost\r\nContent-Length: "
                                    + announcedBytes + "\r\n\r\nn\n1\n")
                            .getBytes(UTF_8));
            socket.shutdownOutput();
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    @Test
    void drawsProgressOnATerminal() throws IOException {
        assertThat(succeeded(Cli.typing("", line("load_bar", "--create", file("calls.csv", CALLS))))
                        .err())
                .containsPattern("\\[[#-]{30}] +\\d+%")
                .endsWith("\r\u001b[K");
    }

    @Test
    void aWrongCallIsRefusedBeforeAnythingIsSent() throws IOException {
        String calls = file("calls.csv", CALLS);
        for (String[] call : List.of(
                line("t"),
                line("t", "--timezone", "Mars", calls),
                line("t", "--rejects", calls, calls),
                line("t", "--rejects", folder.resolve("no/such").toString(), calls),
                line("t", "--server-path", "/x", calls))) {
            assertThat(Cli.run(call).status()).as(Arrays.toString(call)).isEqualTo(2);
        }
        assertThat(failure("t", calls, folder.toString())).contains("named twice");
        assertThat(failure("t", calls + ".missing")).contains("there is no such file");
    }

    @Test
    void aLostReplyIsSafeToRetryOnlyWithALabel() throws IOException {
        String calls = file("calls.csv", CALLS);
        try (ServerSocket mute = new ServerSocket(0, 2, InetAddress.getLoopbackAddress())) {
            Thread hangUp = new Thread(() -> {
                try {
                    while (!mute.isClosed()) {
                        mute.accept().close();
                    }
                } catch (IOException closedByTheTest) {
                    // Nobody is left to hang up on.
                }
            });
            hangUp.start();
            String url = "http://127.0.0.1:" + mute.getLocalPort();
            assertThat(Cli.run("load", "--url", url, "--table", "t", calls).status())
                    .isEqualTo(1);
            assertThat(Cli.run("load", "--url", url, "--table", "t", "--label", "a", calls)
                            .status())
                    .isEqualTo(75);
        }
    }

    /** StockLoadTest has the tables that can be loaded. */
    @Test
    void recognizesTheFolderOfACarbonDataTable() {
        server.rows("CREATE TABLE load_own AS SELECT 1 AS n");
        Path schema = filesOf("load_own").stream()
                .filter(file -> file.endsWith("Metadata/schema"))
                .findAny()
                .orElseThrow();
        String table = schema.getParent().getParent().toString();

        assertThat(failure("load_own", table)).contains(table + " is a table of Carbide's");
        assertThat(failure("load_own", "--skip-lines", "1", table)).contains("do not apply");
    }
}
