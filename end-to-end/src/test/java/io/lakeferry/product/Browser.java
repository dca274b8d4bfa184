package io.lakeferry.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakeferry.fixture.Checkout;
import io.lakeferry.fixture.Chromium;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Chromium, driven by what a user sees: texts and labels. Each step waits until it can be taken. */
final class Browser implements AutoCloseable {
    final ChromeDriver driver;

    Browser() throws IOException {
        Chromium chromium = Chromium.find();
        ChromeOptions options = new ChromeOptions()
                .setBinary(chromium.browser().toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--window-size=1280,1400",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(chromium.driver().toFile())
                        .withEnvironment(chromium.environment())
                        .build(),
                options);
    }

    private void attempt(ThrowingRunnable step) {
        await().atMost(Duration.ofSeconds(40))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .pollInSameThread()
                .untilAsserted(() -> {
                    try {
                        step.run();
                    } catch (WebDriverException e) {
                        throw new AssertionError(e.getRawMessage() + "\n" + text(), e);
                    }
                });
    }

    private WebElement control(String name) {
        return driver.findElement(By.xpath("""
                //*[self::a or self::button][not(@disabled)][normalize-space() = '%1$s'] | //*[@aria-label = '%1$s']
                | //label[.//*[self::span or self::strong][normalize-space() = '%1$s']]//*[self::input or self::select or self::textarea]""".formatted(name)));
    }

    /** One after the other. */
    void click(String... names) {
        Stream.of(names).forEach(name -> attempt(() -> control(name).click()));
    }

    void type(String name, CharSequence... text) {
        attempt(() -> control(name).sendKeys(Keys.chord(Keys.CONTROL, "a"), String.join("", text)));
    }

    void choose(String name, String value) {
        attempt(() -> control(name)
                .findElement(By.cssSelector("option[value='" + value + "']"))
                .click());
    }

    void expectValue(String name, String value) {
        attempt(() -> assertThat(control(name).getDomProperty("value")).isEqualTo(value));
    }

    void expect(String... texts) {
        attempt(() -> assertThat(text()).contains(texts));
    }

    void expectNo(String... texts) {
        attempt(() -> assertThat(text()).doesNotContain(texts));
    }

    String text() {
        return driver.findElement(By.tagName("body")).getText();
    }

    /** What scripts have thrown and the page's policy has blocked, since the last call. The API's refusals are left out. */
    List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.matches(".*/api/.* Failed to load resource.*"))
                .toList();
    }

    void saveScreenshot(String name) throws IOException {
        Files.write(
                Files.createDirectories(Checkout.HOME.resolve("end-to-end/target/screenshots"))
                        .resolve(name + ".png"),
                driver.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        driver.quit();
    }
}
