package io.lakeferry.core.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.core.job.NamePattern;
import io.lakeferry.core.job.ReadMode;
import io.lakeferry.core.job.StorageSettings;
import io.lakeferry.core.job.TableEntry;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.source.Catalogue;
import io.lakeferry.core.type.TableName;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TableResolverTest {
    private static final Catalogue CATALOGUE = new Catalogue(
            Stream.of(
                            "public.sales",
                            "public.audit_log",
                            "public.Item",
                            "public.twin",
                            "public.Twin",
                            "public.\"a.b\"",
                            "other.sales")
                    .map(name -> pattern(name).asTyped())
                    .toList(),
            List.of(new TableName("public", "sales_2024")),
            List.of("public"));

    private static NamePattern pattern(String text) {
        return NamePattern.parse(text).orElseThrow();
    }

    private static TableEntry named(String from, String to) {
        return new TableEntry.Named(
                "here", pattern(from), to == null ? null : pattern(to).asTyped(), TableSettings.DEFAULT);
    }

    private static TableEntry wildcard(String from, String... exclude) {
        return new TableEntry.Wildcard(
                "here",
                pattern(from),
                Stream.of(exclude).map(TableResolverTest::pattern).toList(),
                null,
                TableSettings.DEFAULT);
    }

    private static List<String> resolve(TableEntry... entries) {
        Catalogue narrowed = CATALOGUE.narrowedTo(TableResolver.patterns(List.of(entries)));
        return TableResolver.resolve(List.of(entries), narrowed).stream()
                .map(copy -> copy.from() + " > " + copy.to())
                .toList();
    }

    @Test
    void aNamedEntryOverridesAWildcard() {
        assertThat(resolve(wildcard("public.*", "audit_*", "public.twin"), named("sales", "dbo.sales_CJ")))
                .containsExactly(
                        "public.Item > public.Item", "public.\"a.b\" > public.\"a.b\"", "public.sales > dbo.sales_CJ");
    }

    @Test
    void starsMatchWithinEachPart() {
        assertThat(resolve(wildcard("*.s*l*s")))
                .containsExactly("public.sales > public.sales", "other.sales > other.sales");
        assertThatThrownBy(() -> resolve(wildcard("public.sales*s"))).hasMessageContaining("selects no table");
    }

    @Test
    void theExactSpellingWinsAndAnotherMustBeUnique() {
        assertThat(resolve(
                        named("PUBLIC.item", null),
                        named("Twin", null),
                        named("sales_2024", null),
                        named("public.\"item\"", "x")))
                .containsExactly(
                        "public.Item > public.Item",
                        "public.Twin > public.Twin",
                        "public.sales_2024 > public.sales_2024",
                        "public.item > x");
        assertThatThrownBy(() -> resolve(named("TWIN", null))).hasMessageContaining("could be any of");
    }

    @Test
    void refusesTargetsThatCollide() {
        assertThatThrownBy(() -> resolve(named("sales", "a"), named("other.sales", "A")))
                .hasMessageContaining("both go to");
        assertThatThrownBy(() -> resolve(named("sales", null), named("other.sales", "public")))
                .hasMessageContaining("both a table and the schema");
    }

    @Test
    void aLayoutDropsOrAddsTheSchemaFolder() {
        StorageSettings with = new StorageSettings(List.of(), false, false, false, false, true);
        TableSettings without = new TableSettings(
                ReadMode.FULL,
                WriteMode.OVERWRITE,
                false,
                null,
                List.of(),
                null,
                false,
                null,
                null,
                new StorageSettings(List.of(), false, false, false, false, false));

        assertThat(with.place(new TableName(null, "a"))).hasToString("dbo.a");
        assertThat(with.place(new TableName("public", "a"))).hasToString("public.a");
        assertThat(resolve(new TableEntry.Wildcard("here", pattern("other.*"), List.of(), null, without)))
                .containsExactly("other.sales > sales");
        assertThatThrownBy(() -> resolve(new TableEntry.Wildcard("here", pattern("*.sales"), List.of(), null, without)))
                .hasMessageContaining("both go to sales");
    }
}
