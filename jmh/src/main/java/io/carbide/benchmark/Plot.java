package io.carbide.benchmark;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.io.IOException;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberTickUnit;
import org.jfree.chart.axis.SymbolAxis;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.plot.ValueMarker;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYErrorRenderer;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.data.xy.XIntervalSeries;
import org.jfree.data.xy.XIntervalSeriesCollection;

/**
 * Carbide's speed relative to each peer at its best, with a band for each kind of work.
 *
 * @param rows by work and then by peer
 */
record Plot(Map<String, Map<String, Result>> rows) {
    private static final String RELEASE = "release";
    /** Told apart by the colour-blind too. */
    private static final List<Color> COLOURS = Stream.of(0x0072B2, 0xE69F00, 0xCC79A7, 0x009E73, 0x666666)
            .map(Color::new)
            .toList();

    private static final Font TEXT = new Font(Font.SANS_SERIF, Font.PLAIN, 14);
    private static final int WIDTH = 1000;
    private static final int BAND_HEIGHT = 56;
    private static final int FRAME_HEIGHT = 130;

    /** Of each work and peer the last headline counts. Work that only builds of Carbide did is left out. */
    static Plot of(List<Result> results) {
        Map<String, Map<String, Result>> rows = new LinkedHashMap<>();
        // The route in brackets may differ from run to run.
        results.stream().filter(Result::headline).forEach(result -> rows.computeIfAbsent(
                        result.work().replaceFirst(" \\(.*\\)$", ""), work -> new LinkedHashMap<>())
                .put(result.other().startsWith(RELEASE) ? RELEASE : Copy.peerOf(result.other()), result));
        rows.values().removeIf(peers -> peers.keySet().stream().noneMatch(Copy.RIVALS::contains));
        return new Plot(rows);
    }

    void draw(String title, Path file) throws IOException {
        XYPlot plot = new XYPlot(points(), speedAxis(), workAxis(), renderer());
        plot.setRangeGridlinesVisible(false);
        plot.setDomainGridlinePaint(Color.GRAY);
        plot.addDomainMarker(new ValueMarker(1, Color.BLACK, new BasicStroke(1.5f)));
        JFreeChart chart = new JFreeChart(title, TEXT.deriveFont(Font.BOLD, 16), plot, true);
        chart.setBackgroundPaint(Color.WHITE);
        chart.setPadding(new RectangleInsets(8, 8, 8, 16));
        chart.getLegend().setItemFont(TEXT);
        chart.getLegend().setItemLabelPadding(new RectangleInsets(2, 4, 2, 20));
        chart.getLegend().setPosition(RectangleEdge.TOP);
        ChartUtils.saveChartAsPNG(file.toFile(), chart, WIDTH, FRAME_HEIGHT + BAND_HEIGHT * rows.size());
    }

    /** Each peer has a line of its own within a band, so that no point hides another. */
    private XIntervalSeriesCollection points() {
        List<String> peers = new ArrayList<>(Copy.RIVALS);
        peers.add(RELEASE);
        List<Map<String, Result>> bands = List.copyOf(rows.values());
        XIntervalSeriesCollection points = new XIntervalSeriesCollection();
        for (int peer = 0; peer < peers.size(); peer++) {
            XIntervalSeries series = new XIntervalSeries(peers.get(peer));
            double offset = (peer + 1.0) / (peers.size() + 1) - 0.5;
            for (int band = 0; band < bands.size(); band++) {
                Result result = bands.get(band).get(peers.get(peer));
                if (result != null) {
                    series.add(result.speedUp(), result.leastSpeedUp(), result.mostSpeedUp(), band + offset);
                }
            }
            points.addSeries(series);
        }
        return points;
    }

    private static XYErrorRenderer renderer() {
        XYErrorRenderer renderer = new XYErrorRenderer();
        renderer.setDrawYError(false);
        for (int peer = 0; peer < COLOURS.size(); peer++) {
            renderer.setSeriesPaint(peer, COLOURS.get(peer));
        }
        return renderer;
    }

    private ValueAxis speedAxis() {
        List<Result> all =
                rows.values().stream().flatMap(peers -> peers.values().stream()).toList();
        LogAxis axis = new LogAxis("The peer's time divided by Carbide's: right of 1, Carbide is faster");
        axis.setRange(
                all.stream().mapToDouble(Result::leastSpeedUp).reduce(1, Math::min) / 2,
                all.stream().mapToDouble(Result::mostSpeedUp).reduce(1, Math::max) * 2);
        axis.setTickUnit(new NumberTickUnit(1, new DecimalFormat(), 9));
        axis.setNumberFormatOverride(new DecimalFormat("0.###×", DecimalFormatSymbols.getInstance(Locale.ROOT)));
        axis.setMinorTickMarksVisible(true);
        axis.setLabelFont(TEXT);
        axis.setTickLabelFont(TEXT);
        return axis;
    }

    private ValueAxis workAxis() {
        SymbolAxis axis = new SymbolAxis(null, rows.keySet().toArray(String[]::new));
        axis.setInverted(true);
        axis.setRange(-0.5, rows.size() - 0.5);
        axis.setTickLabelFont(TEXT);
        return axis;
    }
}
