package io.waybill.server.cli;

import io.waybill.error.Text;
import io.waybill.jms.Verbatim;
import io.waybill.server.query.Answer;
import io.waybill.server.query.QueueQuery;
import io.waybill.server.view.Json;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Answers SQL about a queue's headers and properties. */
@Command(
        name = "query",
        description = "Run a SELECT over a queue's headers and properties, as the table messages.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = Main.EXAMPLES,
        footer = {
            "  waybill query orders 'SELECT region, COUNT(*) FROM messages GROUP BY region'",
            "  waybill query 'SYSTEM$;DEADXACT' 'SELECT * FROM messages' --csv > dead.csv"
        })
final class QueryCommand extends MessageVerb {
    private static final long USUAL_ROWS = 100;
    private static final int PAGE_ROWS = 1_000;
    private static final int PAGE_CHARACTERS = 1 << 20;
    private static final int WIDEST_CELL = 200;

    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue.")
    String name = "";

    @Parameters(
            index = "1",
            paramLabel = "SELECT",
            description = "The query, in H2's SQL. Columns are named as in selectors.")
    String sql = "";

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            order = 1,
            description = "Show up to N rows. Default: 100, or all with --json or --csv.")
    @Nullable
    Long count;

    @Option(
            names = "--selector",
            paramLabel = "SQL",
            order = 2,
            description = "Read only messages that match, which is quicker than WHERE.")
    @Nullable
    String selector;

    @Option(names = "--timeout", paramLabel = "TIME", order = 3, description = "Give up after this long. Default: 1m.")
    Duration timeout = Duration.ofMinutes(1);

    @Option(names = "--csv", order = 89, description = "Print CSV, in which a spreadsheet finds no formula.")
    boolean csv;

    @Override
    void check(Terminal terminal) {
        require(count == null || count > 0, "--count takes a number from 1.");
        require(!(csv && json), "Choose one of --csv and --json.");
    }

    @Override
    Exit run(Terminal terminal, Connection connection) throws JMSException, IOException {
        long most = count != null ? count : json || csv ? Long.MAX_VALUE : USUAL_ROWS;
        Verbatim session = new Verbatim(connection.createSession());
        var unused = ExportCommand.depth(session, name);
        try (QueueQuery query = new QueueQuery(sql)) {
            Answer answer = answer(terminal, query, session, most == Long.MAX_VALUE ? 0 : most + 1);
            if (csv) {
                terminal.print(csvLine(answer.headings()));
            }
            print(terminal, answer, most);
            if (count == null && answer.next() != null) {
                terminal.note("These are the first " + most + ". Use --count for more.");
            }
        }
        return Exit.DONE;
    }

    private Answer answer(Terminal terminal, QueueQuery query, Verbatim session, long maxRows) {
        try (Progress progress = new Progress(terminal, () -> "Querying " + messages(query.read()))) {
            return query.run(session, name, selector, maxRows, timeout);
        } catch (TimeoutException late) {
            throw new Failure(
                    Exit.FAILED,
                    "The query did not end in time, having read " + messages(query.read())
                            + ". Narrow it with --selector, or allow more with --timeout.");
        }
    }

    private void print(Terminal terminal, Answer answer, long most) throws IOException {
        List<List<@Nullable Object>> page = new ArrayList<>();
        long characters = 0;
        List<@Nullable Object> row;
        for (long shown = 0; shown < most && (row = answer.next()) != null; shown++) {
            if (page.size() == PAGE_ROWS || characters > PAGE_CHARACTERS) {
                printPage(terminal, answer.headings(), page);
                page.clear();
                characters = 0;
            }
            page.add(row);
            characters += row.toString().length();
        }
        printPage(terminal, answer.headings(), page);
    }

    private void printPage(Terminal terminal, List<String> headings, List<List<@Nullable Object>> page)
            throws IOException {
        if (json || csv) {
            terminal.print(page.stream()
                    .map(row -> json ? jsonLine(headings, row) : csvLine(row))
                    .toList());
            return;
        }
        Table table = new Table(headings.toArray(String[]::new));
        page.forEach(row -> table.add(row.stream().map(QueryCommand::cell).toArray()));
        table.print(terminal);
    }

    /** One wide cell would pad every row of its table to that width. */
    private static Object cell(@Nullable Object value) {
        if (value instanceof String text && text.length() > WIDEST_CELL) {
            return text.substring(0, WIDEST_CELL) + "...";
        }
        return value == null ? "" : value;
    }

    private static String jsonLine(List<String> headings, List<@Nullable Object> row) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (int column = 0; column < row.size(); column++) {
            fields.put(headings.get(column), row.get(column));
        }
        return Json.write(fields);
    }

    private static String csvLine(List<? extends @Nullable Object> row) {
        return row.stream().map(QueryCommand::csvCell).collect(Collectors.joining(","));
    }

    /**
     * Puts an apostrophe before what would begin a formula: at the start, and after a semicolon, where a spreadsheet in
     * much of Europe would begin a new cell.
     */
    private static String csvCell(@Nullable Object value) {
        if (!(value instanceof String text)) {
            return value == null ? "" : value.toString();
        }
        String inert = Text.printable(text).replaceAll("(^|;)(?=[\\h\"]*+[-+=@\uFF0D\uFF0B\uFF1D\uFF20])", "$1'");
        return '"' + inert.replace("\"", "\"\"") + '"';
    }
}
