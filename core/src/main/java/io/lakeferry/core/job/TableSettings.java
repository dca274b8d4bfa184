package io.lakeferry.core.job;

/**
 * How one table is copied, with the job's defaults applied.
 *
 * @param writeSpelledOut whether the job names the write mode, which is its consent to replace rows of other writers
 */
public record TableSettings(ReadMode read, WriteMode write, boolean writeSpelledOut) {
    public static final TableSettings DEFAULT = new TableSettings(ReadMode.FULL, WriteMode.OVERWRITE, false);
}
