package io.carbide.scripts;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class SqlScriptsTest {
    @TestFactory
    Stream<DynamicTest> scripts() throws Exception {
        return SqlScript.testsIn("sql");
    }
}
