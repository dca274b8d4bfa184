package io.lakeferry.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.destination.SqlTraits;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks text for a database's column. What the database parses gets one spelling, whichever source it comes from. */
final class SqlTexts extends ForwardingSink {
    private static final Pattern GUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern TIME = Pattern.compile("(-?\\d{2,3}:\\d\\d:\\d\\d)(?:\\.(\\d*?)0*)?");
    private static final int HOURS_OF_A_DAY = 24;

    private final Column column;
    private final SqlType type;
    private final SqlTraits traits;
    private final boolean sameVendor;
    private final boolean refusesNul;
    private final @Nullable CharsetEncoder charset;

    SqlTexts(Column column, SqlTraits traits, boolean sameVendor, ColumnSink sink) {
        super(sink);
        this.column = column;
        this.type = column.sqlType();
        this.traits = traits;
        this.sameVendor = sameVendor;
        this.refusesNul = !traits.can(SqlTraits.Holds.NUL_IN_TEXT);
        this.charset =
                type.charset() == null ? null : Charset.forName(type.charset()).newEncoder();
    }

    @Override
    public void writeBytes(byte[] bytes, int offset, int length) {
        if (type.kind() == SqlType.Kind.UUID) {
            String text = new String(bytes, offset, length, UTF_8);
            require(GUID.matcher(text).matches(), "the text");
            writeText(text.toLowerCase(Locale.ROOT));
        } else if (type.kind() == SqlType.Kind.TIME) {
            writeText(time(new String(bytes, offset, length, UTF_8)));
        } else if (type.kind() == SqlType.Kind.NUMBER) {
            writeText(number(new String(bytes, offset, length, UTF_8)));
        } else {
            checkCharacters(bytes, offset, length);
            sink.writeBytes(bytes, offset, length);
        }
    }

    private void checkCharacters(byte[] bytes, int offset, int length) {
        boolean plain = true;
        for (int i = 0; (refusesNul || charset != null) && plain && i < length; i++) {
            plain = bytes[offset + i] > 0;
        }
        boolean mayBeLong = type.isVerbatim() && type.size() > 0 && length > type.size();
        if (!plain || mayBeLong) {
            String text = new String(bytes, offset, length, UTF_8);
            require(!mayBeLong || text.codePointCount(0, text.length()) <= type.size(), "text of this length");
            require(!refusesNul || text.indexOf('\0') < 0, "text with a NUL character");
            require(charset == null || charset.canEncode(text), "a character of the text");
        }
    }

    private String time(String text) {
        Matcher parts = TIME.matcher(text);
        require(parts.matches(), "the text");
        String fraction = requireNonNullElse(parts.group(2), "");
        int hours = Integer.parseInt(text.substring(0, text.indexOf(':')));
        require(fraction.length() <= type.scale(), "a time with this many digits");
        require(sameVendor || (!text.startsWith("-") && hours < HOURS_OF_A_DAY), "a time outside the day");
        return parts.group(1) + (fraction.isEmpty() ? "" : "." + fraction);
    }

    private String number(String text) {
        if (text.equals("NaN") || text.endsWith("Infinity")) {
            require(traits.can(SqlTraits.Holds.NAN_AND_INFINITY), "NaN or infinity");
            return text;
        }
        if (type.size() == 0) {
            return text;
        }
        BigDecimal number = ValueText.exactNumber(text);
        BigDecimal scaled = number.setScale(type.scale(), RoundingMode.DOWN);
        require(scaled.precision() <= type.size() && scaled.compareTo(number) == 0, "a number");
        return scaled.toPlainString();
    }

    private void require(boolean fits, String what) {
        if (!fits) {
            throw SqlValues.doesNotFit(what, column);
        }
    }
}
