package dev.goldfish.benchmark.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;

/**
 * A minimal HTTP/1.1 client on one persistent loopback connection. The JDK's {@code HttpClient} would use more CPU
 * time than the service, which runs on the same cores.
 */
final class KeepAliveConnection implements AutoCloseable {
    private static final int READ_TIMEOUT_MILLIS = 180_000;

    private final Socket socket;
    private final DataInputStream input;
    private final OutputStream output;

    KeepAliveConnection(int port) {
        try {
            socket = new Socket(InetAddress.getLoopbackAddress(), port);
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(READ_TIMEOUT_MILLIS);
            input = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
            output = new BufferedOutputStream(socket.getOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String get(String path) {
        return sendRequest("GET", path, new byte[0]);
    }

    String post(String path, String body) {
        return sendRequest("POST", path, body.getBytes(UTF_8));
    }

    /** Returns the response body, and throws unless the status is 2xx. */
    String sendRequest(String method, String path, byte[] body) {
        try {
            output.write((method + " " + path
                            + " HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: "
                            + body.length + "\r\n\r\n")
                    .getBytes(US_ASCII));
            output.write(body);
            output.flush();
            String statusLine = readLine();
            String responseBody = readHeadersAndBody();
            if (!statusLine.startsWith("HTTP/1.1 2")) {
                throw new IllegalStateException("%s %s returned \"%s\"; expected status 2xx. Body: %s"
                        .formatted(method, path, statusLine, responseBody));
            }
            return responseBody;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Consumes the response headers and returns the body. */
    private String readHeadersAndBody() throws IOException {
        int contentLength = 0;
        boolean chunked = false;
        for (String header = readLine(); !header.isEmpty(); header = readLine()) {
            if (header.startsWith("Content-Length: ")) {
                contentLength = Integer.parseInt(header.substring("Content-Length: ".length()));
            }
            chunked |= header.equals("Transfer-Encoding: chunked");
        }
        return chunked ? readChunkedBody() : new String(input.readNBytes(contentLength), UTF_8);
    }

    private String readChunkedBody() throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        int chunkSize;
        do {
            chunkSize = Integer.parseInt(readLine(), 16);
            body.write(input.readNBytes(chunkSize));
            readLine();
        } while (chunkSize > 0);
        return body.toString(UTF_8);
    }

    private String readLine() throws IOException {
        StringBuilder line = new StringBuilder();
        for (byte nextByte = input.readByte(); nextByte != '\r'; nextByte = input.readByte()) {
            line.append((char) nextByte);
        }
        input.readByte();
        return line.toString();
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
