package dev.tutti.tools.picture;

import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Options;
import dev.tutti.tools.cost.ModelCall;
import dev.tutti.tools.picture.Rounds.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;

/** Draws a schedule as SVG: a line for each rank, a column for each round, and an arrow for each message. */
public final class SchedulePicture {
    public static final int MOST_RANKS = 64;

    /** It has a background of its own, so it is legible on a page of either colour. */
    private static final String STYLE = """
            <style>
            svg { --paper: #fff; --band: #f1f3f6; --ink: #1f2328; --faint: #59636e; --rule: #c8cfd7; --moved: #0b62c4; --reduced: #c2500a }
            @media (prefers-color-scheme: dark) {
              svg { --paper: #0d1117; --band: #1a2029; --ink: #e6edf3; --faint: #a3adb8; --rule: #3d444d; --moved: #62adff; --reduced: #ffa34d }
            }
            text { font: 12px system-ui, sans-serif; fill: var(--faint, #59636e) }
            .title { font-size: 14px; font-weight: 600; fill: var(--ink, #1f2328) }
            .paper { fill: var(--paper, #fff) } .band { fill: var(--band, #f1f3f6) } .rank { stroke: var(--rule, #c8cfd7) }
            .moved { stroke: var(--moved, #0b62c4); marker-end: url(#arrow) } #arrow { fill: var(--moved, #0b62c4) }
            .reduced { stroke: var(--reduced, #c2500a); marker-end: url(#dot) } #dot { fill: var(--reduced, #c2500a) }
            </style>
            <marker id="arrow" markerUnits="userSpaceOnUse" markerWidth="9" markerHeight="8" refX="7" refY="4" orient="auto"><path d="M0 0L9 4L0 8z"/></marker>
            <marker id="dot" markerUnits="userSpaceOnUse" markerWidth="8" markerHeight="8" refX="4" refY="4"><circle cx="4" cy="4" r="3.5"/></marker>\
            """;

    private static final int MARGIN = 12;
    private static final int LEFT = 60;
    private static final int LINE = 17;
    private static final int ROW = 22;
    private static final int NARROWEST = 420;
    private static final int LETTER = 7;

    private final Markup svg = new Markup();
    private final List<List<Message>> rounds;
    private final int ranks;
    private final int column;
    private final int top;
    private final int bottom;
    private final int width;

    private SchedulePicture(List<List<Message>> rounds, int ranks, String title, List<String> notes) {
        this.rounds = rounds;
        this.ranks = ranks;
        // Steep arrows are hard to tell apart, so columns are wide where there are few of them, or many ranks.
        column = Math.clamp(Math.max(NARROWEST - LEFT - MARGIN, 24 * ranks) / Math.max(1, rounds.size()), 68, 700);
        int longestNote = notes.stream().mapToInt(String::length).max().orElse(0);
        int words = Math.max(title.length() * (LETTER + 2), longestNote * LETTER) + 2 * MARGIN;
        width = Math.max(Math.max(NARROWEST, words), LEFT + rounds.size() * column + MARGIN);
        top = 38 + notes.size() * LINE;
        bottom = top + (ranks + 2) * ROW;
    }

    /**
     * Draws a call of at most {@link #MOST_RANKS} ranks.
     *
     * @param remarks short lines for under the title
     */
    public static String draw(Algorithm algorithm, Options options, ModelCall call, List<String> remarks) {
        List<List<Message>> rounds = Rounds.of(algorithm, options, call);
        String title = algorithm.name() + ": " + call.title() + " on " + count(call.ranks(), "rank");
        List<String> notes = new ArrayList<>();
        notes.add(count(rounds.size(), "round") + ", "
                + count(rounds.stream().mapToInt(List::size).sum(), "message")
                + (call.hasNeighbors() ? ", on a periodic grid of two dimensions." : "."));
        notes.addAll(remarks);
        return new SchedulePicture(rounds, call.ranks(), title, notes).draw(title, notes);
    }

    private String draw(String title, List<String> notes) {
        int height = bottom + 32;
        svg.add(
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" viewBox=\"0 0 {} {}\" role=\"img\">",
                width,
                height,
                width,
                height);
        svg.add("<title>{}</title>", title).add(STYLE);
        svg.add("<rect class=\"paper\" width=\"100%\" height=\"100%\" rx=\"6\"/>");
        svg.add("<text class=\"title\" x=\"{}\" y=\"24\">{}</text>", MARGIN, title);
        for (int i = 0; i < notes.size(); i++) {
            label(MARGIN, 24 + (i + 1) * LINE, "start", notes.get(i));
        }
        drawGrid();
        drawMessages();
        drawLegend(height - MARGIN);
        return svg.add("</svg>").toString();
    }

    private void drawGrid() {
        label(LEFT - 6, top + 15, "end", "round");
        label(LEFT - 6, bottom - 7, "end", "size");
        for (int round = 0; round < rounds.size(); round++) {
            int x = LEFT + round * column;
            if (round % 2 == 0) {
                svg.add(
                        "<rect class=\"band\" x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\"/>",
                        x,
                        top,
                        column,
                        bottom - top);
            }
            LongSummaryStatistics sizes =
                    rounds.get(round).stream().mapToLong(Message::bytes).summaryStatistics();
            label(x + column / 2, top + 15, "middle", round + 1);
            String longest = (sizes.getMin() < sizes.getMax() ? "≤" : "") + Figures.bytes(sizes.getMax());
            label(x + column / 2, bottom - 7, "middle", longest);
        }
        for (int rank = 0; rank < ranks; rank++) {
            label(LEFT - 6, y(rank) + 4, "end", "rank " + rank);
            svg.add("<path class=\"rank\" d=\"M{} {}h{}\"/>", LEFT, y(rank), Math.max(1, rounds.size()) * column);
        }
    }

    private void drawMessages() {
        long longest =
                rounds.stream().flatMap(List::stream).mapToLong(Message::bytes).reduce(1, Math::max);
        for (int round = 0; round < rounds.size(); round++) {
            int x = LEFT + round * column;
            // In a crowded round, thick lines would run together.
            double thickest = rounds.get(round).size() > 2 * ranks ? 1 : 2.6;
            for (Message message : rounds.get(round)) {
                svg.add(
                        "<path class=\"{}\" stroke-width=\"{}\" d=\"M{} {}L{} {}\"><title>{} to {}: {}</title></path>",
                        message.reduced() ? "reduced" : "moved",
                        0.8 + (thickest - 0.8) * (double) message.bytes() / (double) longest,
                        x + 4,
                        y(message.from()),
                        x + column - 6,
                        y(message.to()),
                        message.from(),
                        message.to(),
                        Figures.bytes(message.bytes()));
            }
        }
    }

    private void drawLegend(int y) {
        svg.add("<path class=\"moved\" stroke-width=\"1.5\" d=\"M{} {}h24\"/>", MARGIN, y - 4);
        label(MARGIN + 32, y, "start", "message");
        if (rounds.stream().flatMap(List::stream).anyMatch(Message::reduced)) {
            svg.add("<path class=\"reduced\" stroke-width=\"1.5\" d=\"M{} {}h24\"/>", MARGIN + 108, y - 4);
            label(MARGIN + 142, y, "start", "reduced on arrival");
        }
    }

    private void label(int x, int y, String anchor, Object text) {
        svg.add("<text x=\"{}\" y=\"{}\" text-anchor=\"{}\">{}</text>", x, y, anchor, text);
    }

    private int y(int rank) {
        return top + (rank + 1) * ROW + ROW / 2;
    }

    private static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
