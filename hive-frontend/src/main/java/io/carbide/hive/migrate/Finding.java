package io.carbide.hive.migrate;

import io.carbide.engine.sql.Script;
import io.carbide.state.error.CarbideException;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/**
 * Why a statement would fail.
 *
 * @param line of the fault where that is known, or else of the statement's start
 * @param fallsBack whether a server with a Hive engine would send it there
 */
public record Finding(String file, int line, String code, String cause, String statement, boolean fallsBack) {
    private static final int SHOWN = 200;

    static Finding of(String file, Script.Statement statement, CarbideException failure) {
        Optional<CarbideException.Position> place = failure.position();
        return new Finding(
                file,
                statement.line() + place.map(at -> at.line() - 1).orElse(0),
                failure.code().name(),
                failure.reason(),
                shorten(statement.sql()),
                false);
    }

    static Finding ofFile(String file, CarbideException failure) {
        return of(file, new Script.Statement("", 1, 0), failure);
    }

    static String shorten(String sql) {
        return StringUtils.abbreviate(StringUtils.normalizeSpace(sql), SHOWN);
    }

    Finding fallingBack() {
        return new Finding(file, line, code, cause, statement, true);
    }

    Finding adding(String remark) {
        return new Finding(file, line, code, cause + ". " + remark, statement, fallsBack);
    }

    String place() {
        return file + ":" + line;
    }
}
