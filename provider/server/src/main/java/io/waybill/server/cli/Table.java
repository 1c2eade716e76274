package io.waybill.server.cli;

import io.waybill.error.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Columns for a person to read. A cell never spills into another line, and numbers stand to the right. */
final class Table {
    private final List<List<String>> rows = new ArrayList<>();
    private final int[] widths;
    private final boolean[] numeric;

    Table(String... headings) {
        widths = new int[headings.length];
        numeric = new boolean[headings.length];
        add((Object[]) headings);
    }

    void add(Object... cells) {
        List<String> row = Arrays.stream(cells)
                .map(cell -> Text.printable(cell.toString()))
                .toList();
        for (int i = 0; i < cells.length; i++) {
            widths[i] = Math.max(widths[i], row.get(i).length());
            numeric[i] |= cells[i] instanceof Number;
        }
        rows.add(row);
    }

    void print(Terminal terminal) throws IOException {
        terminal.print(rows.stream().map(this::line).toList());
    }

    private String line(List<String> row) {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < widths.length; i++) {
            String padding = " ".repeat(widths[i] - row.get(i).length());
            line.append(numeric[i] ? padding + row.get(i) : row.get(i) + padding)
                    .append("  ");
        }
        return line.toString().stripTrailing();
    }
}
