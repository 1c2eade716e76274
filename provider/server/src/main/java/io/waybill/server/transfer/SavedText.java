package io.waybill.server.transfer;

import io.waybill.error.Text;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Opens a text file as an editor or a shell saved it: UTF-8, or whatever its byte order mark says. */
final class SavedText {
    /** Stands for bytes that do not decode. An exception would come a buffer early, and so name the wrong line. */
    static final String UNDECODABLE = "\0";

    private SavedText() {}

    static Reader open(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IllegalArgumentException(Text.quote(file.toString()) + " is a directory. Name a file.");
        }
        BOMInputStream in = BOMInputStream.builder()
                .setInputStream(Files.newInputStream(file))
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        Charset charset = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : StandardCharsets.UTF_8;
        return new InputStreamReader(
                in,
                charset.newDecoder().onMalformedInput(CodingErrorAction.REPLACE).replaceWith(UNDECODABLE));
    }
}
