package dev.tutti.system.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Markdown page, as far as the tests care. */
record Page(Path file, List<Block> blocks, List<String> links, List<String> anchors) {
    private static final Set<String> MARKS =
            Set.of("file", "ranks", "status", "output", "run by", "background", "until", "port");
    /** Not the comments that begin and end generated parts. */
    private static final Pattern MARK =
            Pattern.compile("\\s*<!--(?! begin | end )\\s*([a-z ]+?)\\s*(?::\\s*(.*?))?\\s*-->\\s*");

    private static final Pattern FENCE = Pattern.compile("( *)```(.*)");
    private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)\\)");

    static Page parse(Path file, String markdown) {
        Page page = new Page(file, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        List<String> lines = markdown.lines().toList();
        Map<String, String> marks = new HashMap<>();
        for (int at = 0; at < lines.size(); at++) {
            String line = lines.get(at);
            String place = file + ":" + (at + 1);
            Matcher mark = MARK.matcher(line);
            Matcher fence = FENCE.matcher(line);
            if (mark.matches()) {
                assertThat(mark.group(1)).as("the mark at %s", place).isIn(MARKS);
                marks.put(mark.group(1), mark.group(2) == null ? "" : mark.group(2));
            } else if (fence.matches()) {
                int length = lines.subList(at + 1, lines.size()).indexOf(fence.group(1) + "```");
                assertThat(length).as("the end of the block at %s", place).isNotNegative();
                String text = String.join("\n", lines.subList(at + 1, at + 1 + length))
                        .indent(-fence.group(1).length());
                page.blocks.add(
                        new Block(file.toString(), at + 1, fence.group(2).strip(), text, Map.copyOf(marks)));
                marks.clear();
                at += length + 1;
            } else if (!line.isBlank()) {
                assertThat(marks).as("marks without a block, above %s", place).isEmpty();
                page.readProse(line);
            }
        }
        return page;
    }

    private void readProse(String line) {
        LINK.matcher(line.replaceAll("`[^`]*`", "")).results().forEach(link -> links.add(link.group(1)));
        if (line.matches("#+ .*")) {
            anchors.add(line.replaceFirst("#+ ", "")
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\p{L}\\p{N} _-]", "")
                    .replace(' ', '-'));
        }
    }
}
