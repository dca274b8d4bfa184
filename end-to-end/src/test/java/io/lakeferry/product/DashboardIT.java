package io.lakeferry.product;

import static io.lakeferry.product.SharedServer.ADMIN;
import static io.lakeferry.product.SharedServer.DATABASE;
import static io.lakeferry.product.SharedServer.LAKE;
import static io.lakeferry.product.SharedServer.SERVER;
import static io.lakeferry.product.SharedServer.job;
import static io.lakeferry.product.SharedServer.save;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.lakeferry.contract.Lake;
import io.lakeferry.core.event.RunReport;
import io.lakeferry.core.event.TableReport;
import io.lakeferry.core.type.Column;
import io.lakeferry.fixture.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** The dashboard in Chromium. Each test leaves a screenshot in target/screenshots. */
class DashboardIT {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    private static Browser browser;

    @BeforeAll
    static void start() throws IOException {
        DATABASE.execute(
                "CREATE SCHEMA web",
                "CREATE TABLE web.orders (id integer PRIMARY KEY, total numeric(8,2), note text, updated_at timestamp)",
                "INSERT INTO web.orders VALUES (1, 2.50, '" + MARKUP + "', '2026-01-01'), (2, 3, NULL, '2026-01-02')",
                "CREATE TABLE web.regions AS SELECT 'north' AS code",
                "CREATE SCHEMA odd",
                "CREATE TABLE odd.\"" + MARKUP + "\" AS SELECT date 'infinity' AS \"<b>day</b>\"");
        browser = new Browser();
    }

    @AfterAll
    static void stop() {
        browser.close();
    }

    @AfterEach
    void nothingWentWrongInThePage(TestInfo test) throws IOException {
        browser.saveScreenshot(test.getTestMethod().orElseThrow().getName());
        assertThat(browser.errors()).isEmpty();
        assertThat(browser.driver.findElements(By.cssSelector("main img[src=x], main b")))
                .isEmpty();
    }

    private static void signIn(Api user, String page) {
        browser.driver.get("about:blank");
        browser.driver.get(SERVER.url() + "/#token=" + user.token());
        browser.expect("Overview", "Sign out");
        assertThat(browser.driver.getCurrentUrl()).doesNotContain(user.token());
        browser.driver.get(SERVER.url() + "/#/" + page);
    }

    @Test
    void theWizardMakesAJobAndEditsItWithoutLosingPositions() {
        signIn(ADMIN, "");
        browser.click("New job", "New connection");
        browser.type("Name", "web-db");
        browser.type("URL", DATABASE.url());
        browser.type("User", Postgres.USER);
        browser.type("Password", Postgres.PASSWORD, Keys.ENTER);
        browser.click("Next");
        browser.type("Find a table", "WEB.");
        browser.click("All 2 that match", "Preview web.orders");
        browser.expect("Tables: 2 chosen", MARKUP, "NULL");
        browser.click("Add a query");
        browser.type("SQL", "select id\nfrom web.orders -- it's \"all\"");
        browser.type("Destination table", "web.ids");
        browser.click("Next", "lake", "Next", "Incremental, by watermark", "Next");
        browser.expectValue("Watermark of web.orders", "updated_at");
        browser.expectValue("Write mode of web.orders", "merge");
        browser.expect("Copied in full, as no column seems to rise: web.regions");
        browser.click("web.orders", "Copy note");
        browser.type("Name of total", "amount");
        browser.type("Type of total", "double");

        browser.click("Back", "Data");
        browser.driver.navigate().refresh();
        browser.expectValue("Destination table", "web.ids");
        browser.click("Review", "Add a schedule");
        browser.choose("Repeat", "monthly");
        browser.type("Days", "1, 32");
        browser.expect("'32' is not a value");
        browser.type("Days", "1, last");
        browser.type("Job name", "web");
        browser.expect("name: web\n", "as: amount", "Next runs");
        browser.click("Save and run");
        browser.expect("3 of 3");
        browser.expectNo("running");

        assertThat(Lake.preview(LAKE, "web", "orders").columns())
                .extracting(Column::name, column -> column.type().typeName())
                .containsExactly(tuple("id", "integer"), tuple("amount", "double"), tuple("updated_at", "timestamp"));
        browser.click("web");
        browser.expect("Rows per second", "Version 1");
        browser.click("Edit", "Data");
        browser.type("SQL", "select id from web.orders where id = 1");
        browser.click("Review", "Save and run");
        browser.expect("3 of 3");

        RunReport second = ADMIN.awaitEnd(ADMIN.get("/runs?job=web").extract().path("items[0].id"));
        assertThat(second.tables())
                .extracting(TableReport::name, TableReport::rowsRead)
                .containsExactly(tuple("web.orders", 0L), tuple("web.regions", 1L), tuple("web.ids", 1L));
        assertThat(second.tables().get(0).position().before()).startsWith("2026-01-02");
    }

    @Test
    void theWizardTakesFilesFromAFolder() throws IOException {
        Files.writeString(Files.createDirectories(LAKE.resolve("inbox")).resolve("a.csv"), "id,name\n1,x\n2,y\n");
        signIn(ADMIN.as("operator"), "new");
        browser.click("lake", "Next", "Add files");
        browser.type("Path", "inbox/*.csv");
        browser.type("Destination table", "web.delivered");
        browser.click("Next", "db", "Next", "New files only", "Next", "Next", "Save and run");
        browser.expect("1 of 1");
        browser.click("web.delivered");

        browser.expect("Inserted\n2", "Files read\n1", "Position after\n1 file");
    }

    @Test
    void anEditOfAnOldVersionIsRefused() {
        save("contested", "tables: [{from: web.regions, to: contested}]");
        signIn(ADMIN, "edit/contested/review");
        browser.type("Time-out", "1h");
        ADMIN.putJob("contested", 1, job("contested", "tables: [{from: web.orders, to: contested}]"))
                .statusCode(200);
        browser.click("Save");

        browser.expect("omeone has saved version 2 meanwhile");
    }

    @Test
    void aRunIsFollowedFilteredCancelledAndRerun() throws Exception {
        save(MARKUP, "tables: [{from: odd.*}, {from: gated, to: watched}]");
        signIn(ADMIN.as("operator"), "");
        try (Gate ignored = new Gate(DATABASE)) {
            browser.click("Run " + MARKUP);
            browser.expect("running 1", "failed 1", "odd." + MARKUP, "column <b>day</b>");
            browser.saveScreenshot("aRunInProgress");
            browser.click("running 1");
            browser.expectNo("odd.");
            browser.click("all 2");
            browser.driver.switchTo().activeElement().sendKeys("/");
            browser.driver.switchTo().activeElement().sendKeys("odd");
            browser.expectNo("watched");
            browser.click("Cancel run");
            browser.expect("cancelled 1");
        }
        browser.click("Rerun failed tables");
        browser.expect("1 of 2", "50,000");
        browser.click("Overview");

        browser.expect("Needs attention", "odd." + MARKUP, "failed");
    }

    @Test
    void aViewerSeesButCannotAct() {
        signIn(ADMIN.as("viewer"), "workers");
        browser.expect("extractor", "loader", "alive");
        String theme = browser.driver.findElement(By.tagName("body")).getCssValue("background-color");
        browser.click("Switch between light and dark", "Connections");

        browser.expect(LAKE.toString());
        browser.expectNo("New connection", "Tokens", "Edit");
        assertThat(browser.driver.findElement(By.tagName("body")).getCssValue("background-color"))
                .isNotEqualTo(theme);
    }

    @Test
    void peopleSignInThroughTheProviderOrWithAToken() {
        signIn(ADMIN, "");
        browser.click("Sign out");
        browser.type("Token", "wrong", Keys.ENTER);
        browser.expect("hat token is not valid");
        browser.click("Sign in with your organisation");

        browser.expect("on-call (operator)", "Overview");
    }
}
