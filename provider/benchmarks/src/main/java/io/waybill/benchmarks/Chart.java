package io.waybill.benchmarks;

import io.waybill.benchmarks.workload.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/** Draws Waybill's ratios as bars on a logarithmic axis: the main rows, or else whichever ran. */
final class Chart {
    private static final int WIDTH = 760;
    private static final int LEFT = 130;
    private static final int RIGHT = 70;
    private static final int TOP = 64;
    private static final int BAR = 13;
    private static final int ROW = 2 * BAR + 10;
    /** The axis ends here at most, so that {@code lookup} does not flatten the rest. */
    private static final int MOST_DOUBLINGS = 5;

    private final StringBuilder svg = new StringBuilder();
    private final List<Line> lines;
    private final List<Row> rows;
    private final int least;
    private final int most;

    private Chart(List<Line> lines) {
        this.lines = lines;
        rows = lines.stream().map(Line::row).distinct().sorted().toList();
        DoubleSummaryStatistics range =
                lines.stream().mapToDouble(Chart::doublings).summaryStatistics();
        least = (int) Math.floor(Math.min(0, range.getMin()));
        most = (int) Math.ceil(Math.max(2, range.getMax()));
    }

    static void write(List<Line> all, Path file) throws IOException {
        List<Line> compared = all.stream()
                .filter(line -> line.hasRatio() && line.transport() != Transport.REPLICATED)
                .toList();
        List<Line> main = compared.stream()
                .filter(line -> line.row().group() == Row.Group.MAIN)
                .toList();
        if (compared.isEmpty()) {
            Files.deleteIfExists(file);
        } else {
            Files.writeString(file, new Chart(main.isEmpty() ? compared : main).draw());
        }
    }

    private String draw() {
        int bottom = TOP + rows.size() * ROW;
        svg.append("<svg xmlns='http://www.w3.org/2000/svg' width='" + WIDTH + "' height='" + (bottom + 28)
                + "' font-family='sans-serif' font-size='12'>\n");
        rectangle(0, 0, WIDTH, bottom + 28, "#fff");
        text(LEFT, 22, "font-size='15'", "Waybill's speed as a multiple of the faster of Artemis and Classic");
        for (Transport transport : List.of(Transport.EMBEDDED, Transport.TCP)) {
            int x = LEFT + 110 * place(transport);
            rectangle(x, 35, BAR, BAR, colour(transport));
            text(x + BAR + 5, 46, "", transport.phrase);
        }
        for (int doublings = least; doublings <= most; doublings++) {
            rectangle(x(doublings), TOP - 6, 1, bottom - TOP + 6, doublings == 0 ? "#333" : "#ddd");
            String tick = doublings < 0 ? "1/" + (1 << -doublings) : (1 << doublings) + "×";
            text(x(doublings), bottom + 16, "text-anchor='middle'", tick);
        }
        rows.forEach(row -> text(LEFT - 10, top(row) + BAR + 4, "text-anchor='end'", Cell.label(row)));
        lines.forEach(this::bar);
        return svg.append("</svg>\n").toString();
    }

    private void bar(Line line) {
        int y = top(line.row()) + BAR * place(line.transport());
        int end = x(doublings(line));
        rectangle(Math.min(x(0), end), y, Math.abs(end - x(0)), BAR - 1, colour(line.transport()));
        String cutOff = line.ratio() > 1 << MOST_DOUBLINGS ? "» " : "";
        text(Math.max(x(0), end) + 5, y + BAR - 3, "font-size='11'", cutOff + Markdown.number(line.ratio()) + "×");
    }

    private static double doublings(Line line) {
        return Math.max(-MOST_DOUBLINGS, Math.min(MOST_DOUBLINGS, Math.log(line.ratio()) / Math.log(2)));
    }

    private int x(double doublings) {
        return LEFT + (int) Math.round((WIDTH - LEFT - RIGHT) * (doublings - least) / (most - least));
    }

    private int top(Row row) {
        return TOP + rows.indexOf(row) * ROW;
    }

    private static int place(Transport transport) {
        return transport == Transport.EMBEDDED ? 0 : 1;
    }

    private static String colour(Transport transport) {
        return transport == Transport.EMBEDDED ? "#0072b2" : "#e69f00";
    }

    private void rectangle(int x, int y, int width, int height, String fill) {
        svg.append("<rect x='" + x + "' y='" + y + "' width='" + width + "' height='" + height + "' fill='" + fill
                + "'/>\n");
    }

    private void text(int x, int y, String attributes, String text) {
        svg.append("<text x='" + x + "' y='" + y + "' " + attributes + ">" + text + "</text>\n");
    }
}
