package io.lakeferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.core.error.Problem;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.regex.Pattern;

/** Standard output or error, in UTF-8. Names and values are printed as text: they cannot steer the terminal. */
record Output(PrintStream stream, boolean isTerminal) {
    /** The launcher says which of them are terminals; the JVM cannot tell them apart. */
    static final Output STANDARD = open(FileDescriptor.out, "lakeferry.terminal.out");

    static final Output ERROR = open(FileDescriptor.err, "lakeferry.terminal.err");

    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private static Output open(FileDescriptor descriptor, String terminalProperty) {
        return new Output(
                new PrintStream(new FileOutputStream(descriptor), true, UTF_8), Boolean.getBoolean(terminalProperty));
    }

    static String printable(String text) {
        return CONTROL.matcher(text).replaceAll(" ");
    }

    void line(String text) {
        stream.println(printable(text));
    }

    void problem(Problem problem) {
        ("error: " + problem.describe()).lines().forEach(this::line);
    }
}
