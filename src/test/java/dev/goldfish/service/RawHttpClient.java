package dev.goldfish.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;

/** Sends requests that {@code HttpClient} cannot: a custom {@code Host}, a wrong content length, invalid syntax. */
public final class RawHttpClient {
    private RawHttpClient() {}

    /** Returns the raw response, including the status line. {@code lines} are the request line and the headers. */
    public static String sendRequest(ApiClient api, String body, String... lines) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), api.port())) {
            socket.setSoTimeout(60_000);
            String request = String.join("\r\n", lines) + "\r\nConnection: close\r\n\r\n" + body;
            socket.getOutputStream().write(request.getBytes(UTF_8));
            socket.shutdownOutput();
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
