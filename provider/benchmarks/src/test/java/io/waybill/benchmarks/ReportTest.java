package io.waybill.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.benchmarks.provider.Provider;
import io.waybill.benchmarks.workload.Outcome;
import io.waybill.benchmarks.workload.Row;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;

class ReportTest {
    @TempDir
    Path directory;

    @Test
    void theRatioIsToTheBetterPeerThatHasAFigure() {
        assertThat(line(Row.EXPRESS, 900, 100, 300).ratio()).isEqualTo(3);
        assertThat(line(Row.ASYNC, 900, 100, Double.NaN).ratio()).isEqualTo(9);
        assertThat(line(Row.FIRST, 0.25, 1, 0.5).ratio()).isEqualTo(2);
        assertThat(line(Row.EXPRESS, Double.NaN, 100, 300).hasRatio()).isFalse();
    }

    @Test
    void aCellIsTheMedianOfItsTrialsUnlessOneFailed() {
        Outcome failure = Outcome.failure("lost one");

        assertThat(Results.median(List.of(figure(9), figure(1), figure(2)))).isEqualTo(figure(2));
        assertThat(Results.median(List.of(figure(4), figure(2)))).isEqualTo(figure(3));
        assertThat(Results.median(List.of(figure(9), failure, figure(2)))).isEqualTo(failure);
    }

    @Test
    void theMeanLeavesOutLookupAndSaysWhenARowIsMissing() throws IOException {
        Options options = new Options();
        options.output = directory;
        new Markdown(options, new PrintWriter(Writer.nullWriter()))
                .mean(List.of(
                        line(Row.EXPRESS, 2, 1, 1),
                        line(Row.RPC, 8, 1, 1),
                        line(Row.XA, Double.NaN, 1, 1),
                        line(Row.LOOKUP, 1_000, 1, 1)));

        assertThat(directory.resolve("results.md")).content().contains("**4.00×** | 2 of 3 rows, without `lookup`");
    }

    @Test
    void theChartIsWellFormedAndLabelsEachBar() throws Exception {
        Path file = directory.resolve("chart.svg");
        Chart.write(List.of(line(Row.RPC, 1, 2, 4), line(Row.LOOKUP, 1_000, 1, 1)), file);

        Document chart =
                DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(file.toFile());
        assertThat(chart.getDocumentElement().getTextContent()).contains("rpc", "0.25×", "lookup", "1,000×");
    }

    private static Line line(Row row, double waybill, double artemis, double classic) {
        return new Line(
                row,
                Transport.TCP,
                Map.of(
                        Provider.WAYBILL, figure(waybill),
                        Provider.ARTEMIS, figure(artemis),
                        Provider.CLASSIC, figure(classic)));
    }

    private static Outcome figure(double figure) {
        return new Outcome(figure, "");
    }
}
