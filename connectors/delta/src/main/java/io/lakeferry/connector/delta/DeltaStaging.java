package io.lakeferry.connector.delta;

import io.lakeferry.batches.read.ParquetFooter;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.destination.Staging;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.storage.Folder;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;

/** Stages one attempt at a split as data files in the table's folder. */
final class DeltaStaging implements Staging {
    private final Folder folder;
    private final Load load;
    private final int split;
    private final int attempt;
    private final FileOutput output;
    private long rows;
    private long bytes;
    private boolean finished;

    DeltaStaging(Folder folder, Load load, int split, int attempt) {
        this.folder = folder;
        this.load = load;
        this.split = split;
        this.attempt = attempt;
        this.output = new FileOutput(
                folder, batch -> DataFileName.of(load, split, attempt, batch).toString());
    }

    /** A run that overtakes a load deletes its files, and that is then the thing to report. */
    static ParquetFooter footer(Folder folder, String name, Load load) throws IOException {
        try {
            return ParquetFooter.read(new StoredFile(folder, name).data());
        } catch (FileNotFoundException | NoSuchFileException e) {
            CurrentTable.read(folder).requireNotOvertaken(load);
            throw ErrorCode.DESTINATION_FAILED.exception(
                    "the staged file " + name + " is not in " + folder,
                    "Give all loaders the same folder, and keep clean-up jobs away from fresh files.");
        }
    }

    @Override
    public void write(byte[] source, int offset, int length) {
        output.write(source, offset, length);
    }

    @Override
    public void endBatch() {
        output.endBatch();
        ParquetFooter footer = DeltaDestination.explained(
                folder, () -> footer(folder, output.names().get(output.names().size() - 1), load));
        rows += footer.rows();
        bytes += footer.bytes();
    }

    @Override
    public StagedSplit finish() {
        output.finish();
        finished = true;
        return new StagedSplit(split, attempt, output.names().size(), rows, bytes);
    }

    @Override
    public void close() {
        output.close();
        if (!finished) {
            DeltaDestination.explaining(folder, () -> folder.deleteAll(output.names()));
        }
    }
}
