package io.waybill.server.query;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import java.sql.SQLException;
import java.util.Collection;
import org.h2.jdbc.JdbcException;

/** Puts H2's errors in the terms of someone who asked about a queue. */
final class SqlErrors {
    private static final int LONGEST = 400;

    private SqlErrors() {}

    static RuntimeException explain(SQLException error, Collection<String> columns) {
        String said = error instanceof JdbcException h2 ? h2.getOriginalMessage() : String.valueOf(error.getMessage());
        String quoted = said.replaceFirst("(?s)^[^\"]*\"([^\"]*)\".*", "$1");
        return switch (error.getErrorCode()) {
            case org.h2.api.ErrorCode.OUT_OF_MEMORY -> outOfMemory(error);
            case org.h2.api.ErrorCode.IO_EXCEPTION_1,
                    org.h2.api.ErrorCode.IO_EXCEPTION_2,
                    org.h2.api.ErrorCode.DATABASE_IS_CLOSED ->
                new Refusal(
                        ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES,
                        "The query's scratch files in " + System.getProperty("java.io.tmpdir") + " failed: " + said,
                        error);
            case org.h2.api.ErrorCode.ADMIN_RIGHTS_REQUIRED, org.h2.api.ErrorCode.NOT_ENOUGH_RIGHTS_FOR_1 ->
                bad(
                        "A query only reads the table messages. It can change nothing, and reach no file or Java class.",
                        error);
            case org.h2.api.ErrorCode.COLUMN_NOT_FOUND_1 ->
                bad(
                        "No message has a header or property " + Text.quote(quoted) + "."
                                + (columns.isEmpty()
                                        ? ""
                                        : " The nearest is " + Text.quote(Text.nearest(quoted, columns))
                                                + "; letter case matters."),
                        error);
            case org.h2.api.ErrorCode.TABLE_OR_VIEW_NOT_FOUND_1,
                    org.h2.api.ErrorCode.TABLE_OR_VIEW_NOT_FOUND_WITH_CANDIDATES_2 ->
                bad("There is no table " + Text.quote(quoted) + ". Write FROM messages.", error);
            default -> bad(said.length() > LONGEST ? said.substring(0, LONGEST) + "..." : said + ".", error);
        };
    }

    static Refusal outOfMemory(Throwable cause) {
        return new Refusal(
                ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES,
                "The query needs more memory than this command has. Ask for less, or give Java a larger heap with -Xmx.",
                cause);
    }

    private static IllegalArgumentException bad(String message, SQLException cause) {
        return new IllegalArgumentException(message, cause);
    }
}
