package dev.goldfish.core.formats.pomdpx;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.MessageText;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Limits the length of names and of the prolog (including a DOCTYPE), which the XML parser buffers without a limit. */
final class XmlLimitStream extends FilterInputStream {
    private static final int MAX_TOKEN_BYTES = 1 << 16;
    private static final int MAX_PROLOG_BYTES = 1 << 20;

    /** The number of bytes since the last whitespace or opening angle bracket. */
    private int tokenBytes;

    private int prologBytes;
    private boolean inProlog = true;

    XmlLimitStream(InputStream in) {
        super(in);
    }

    void endProlog() {
        inProlog = false;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = in.read(bytes, offset, length);
        for (int i = offset; i < offset + count; i++) {
            tokenBytes = bytes[i] == '<' || (bytes[i] >= 0 && bytes[i] <= ' ') ? 0 : tokenBytes + 1;
            if (tokenBytes > MAX_TOKEN_BYTES) {
                throw InvalidInputException.ofContent("In the XML, " + MessageText.TOKEN_TOO_LONG_MESSAGE);
            }
        }
        prologBytes += inProlog ? count : 0;
        if (prologBytes > MAX_PROLOG_BYTES) {
            throw InvalidInputException.ofContent(
                    "The XML has more than 1 MiB before <pomdpx>; remove its DOCTYPE or shorten its comment.");
        }
        return count;
    }
}
