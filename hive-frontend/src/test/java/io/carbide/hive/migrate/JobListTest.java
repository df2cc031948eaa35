package io.carbide.hive.migrate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobListTest {
    private static final List<String> SCRIPTS = List.of("a/daily.hql", "b/daily.hql", "b/weekly.hql");

    @TempDir
    private Path folder;

    private final List<String> warnings = new ArrayList<>();

    private JobList read(String csv) throws IOException {
        return JobList.read(Files.writeString(folder.resolve("jobs.csv"), csv), SCRIPTS, warnings::add);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "job,owner,run_time\nweekly,Zoë,90",
                "\uFEFFJobs of March\r\n\r\nOwner;Script;Run time (hours)\r\nZoë;b\\WEEKLY.hql;1,5\r\n;;\r\n",
                "name\tteam\tseconds\n/etl/b/weekly.hql\t Zoë \t5400",
                "job,owner,duration\n./b/weekly.hql,Zoë,1:30:00",
                "job,owner,runtime_seconds\nb/weekly,Zoë,1h 30 min"
            })
    void readsAListAsPeopleSaveIt(String csv) throws IOException {
        assertThat(read(csv).find("b/weekly.hql")).isEqualTo(new JobList.Entry("Zoë", 90.0));
    }

    @Test
    void namesWhatIsWrongOrUnclear() throws IOException {
        Map.of(
                        "job,owner\ndaily,x", "line 2: 'daily' could be any of a/daily.hql, b/daily.hql",
                        "job,owner\nweekly,x\nb/weekly.hql,y", "line 3: b/weekly.hql is listed for the second time",
                        "job,run_time\nweekly,\"1,234\"", "cannot read the run time '1,234'",
                        "job,run_time\nweekly,nightly", "cannot read the run time 'nightly'",
                        "who,owner\nweekly,x", "needs a column job")
                .forEach((csv, message) -> assertThatThrownBy(() -> read(csv)).hasMessageContaining(message));
        assertThat(read("job,owner\nmonthly,x").find("b/weekly.hql")).isEqualTo(new JobList.Entry("", null));
        assertThat(warnings).singleElement().asString().endsWith("line 2: no script is called 'monthly'");
    }
}
