package dev.goldfish.core.formats.pomdpx;

import java.io.InputStream;

/**
 * The bytes of an XML document, starting at its first angle bracket.
 *
 * @param firstLine the line number of that bracket in the original file
 * @param hasUtf8Bom whether the file starts with a UTF-8 byte order mark. It overrides the declared encoding, because
 *     editors add it without updating the declaration.
 */
public record XmlSource(InputStream inputStream, int firstLine, boolean hasUtf8Bom) {}
