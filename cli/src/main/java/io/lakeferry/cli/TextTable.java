package io.lakeferry.cli;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Rows of text in aligned columns. */
final class TextTable {
    private final List<List<String>> rows = new ArrayList<>();
    private final int[] widths;
    private int firstRightAligned = Integer.MAX_VALUE;

    TextTable(String... headings) {
        this.widths = new int[headings.length];
        add(headings);
    }

    TextTable alignRightFrom(int column) {
        firstRightAligned = column;
        return this;
    }

    void add(String... cells) {
        rows.add(List.of(cells));
        for (int column = 0; column < cells.length; column++) {
            widths[column] = Math.max(widths[column], cells[column].length());
        }
    }

    List<String> lines() {
        return rows.stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(column -> pad(row.get(column), column))
                        .collect(joining("  "))
                        .stripTrailing())
                .toList();
    }

    private String pad(String cell, int column) {
        String padding = " ".repeat(widths[column] - cell.length());
        return column >= firstRightAligned ? padding + cell : cell + padding;
    }
}
