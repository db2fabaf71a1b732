package dev.goldfish.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** An HTTP client for a service that listens on the loopback interface. */
public record ApiClient(int port, Map<String, String> headers) {
    private static final HttpClient HTTP_CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    public ApiClient(int port) {
        this(port, Map.of());
    }

    /** Returns a copy of this client that also sends {@code header}. */
    public ApiClient withHeader(String header, String value) {
        Map<String, String> newHeaders = new HashMap<>(headers);
        newHeaders.put(header, value);
        return new ApiClient(port, newHeaders);
    }

    public URI resolveUri(String path) {
        return URI.create("http://127.0.0.1:" + port + path);
    }

    public TestResponse get(String path) {
        return sendRequest("GET", path, BodyPublishers.noBody());
    }

    public TestResponse delete(String path) {
        return sendRequest("DELETE", path, BodyPublishers.noBody());
    }

    public TestResponse post(String path) {
        return sendRequest("POST", path, BodyPublishers.noBody());
    }

    /** Sends a string or a byte array unchanged, and serializes any other {@code body} as JSON. */
    public TestResponse post(String path, Object body) {
        byte[] bytes = switch (body) {
            case byte[] rawBytes -> rawBytes;
            case String text -> text.getBytes(UTF_8);
            default -> JsonMapper.shared().writeValueAsBytes(body);
        };
        return sendRequest("POST", path, BodyPublishers.ofByteArray(bytes));
    }

    public TestResponse sendRequest(String method, String path, BodyPublisher body) {
        return new TestResponse(sendRequest(method, path, body, BodyHandlers.ofString()));
    }

    /** Supports streaming responses, such as server-sent events, through {@code bodyHandler}. */
    public <T> HttpResponse<T> sendRequest(String method, String path, BodyPublisher body, BodyHandler<T> bodyHandler) {
        HttpRequest.Builder request = HttpRequest.newBuilder(resolveUri(path))
                .method(method, body)
                .timeout(Duration.ofMinutes(3))
                .header("Content-Type", "application/json");
        headers.forEach(request::setHeader);
        try {
            return HTTP_CLIENT.send(request.build(), bodyHandler);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
