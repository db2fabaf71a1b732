package dev.goldfish.service.platform.json;

import dev.goldfish.service.platform.CurrentRequest;
import dev.goldfish.service.platform.HeapBudget;
import dev.goldfish.service.platform.HeapBudget.HeapReservation;
import dev.goldfish.service.platform.LimitProperties;
import dev.goldfish.service.platform.SpooledBody;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Type;
import java.util.stream.IntStream;
import org.springframework.boot.tomcat.autoconfigure.TomcatServerProperties;
import org.springframework.core.MethodParameter;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.servlet.mvc.method.annotation.RequestBodyAdviceAdapter;

/** Enforces the size limit of every {@code @RequestBody}, and reserves heap for its deserialized form. */
@ControllerAdvice
class BodyLimitAdvice extends RequestBodyAdviceAdapter {
    /** Bodies up to this size need no reservation: their heap usage is negligible even with one per request thread. */
    private static final int MAX_UNRESERVED_BODY_BYTES = 4096;
    /** Indexed by byte value. A branch per byte takes almost half as long as parsing the body. */
    private static final int[] HEAP_BYTES_BY_CHARACTER =
            IntStream.range(0, 256).map(BodyLimitAdvice::estimateTokenHeapBytes).toArray();

    private final LimitProperties limits;
    /** Separate from the main heap budget, because a request waits for that one while it holds its body. */
    private final HeapBudget bodyHeapBudget;

    BodyLimitAdvice(LimitProperties limits, TomcatServerProperties tomcat) {
        this.limits = limits;
        this.bodyHeapBudget = HeapBudget.ofFraction(1.0 / 6, limits, tomcat);
    }

    @Override
    public boolean supports(MethodParameter parameter, Type type, Class<? extends HttpMessageConverter<?>> converter) {
        return true;
    }

    @Override
    public HttpInputMessage beforeBodyRead(
            HttpInputMessage message,
            MethodParameter parameter,
            Type type,
            Class<? extends HttpMessageConverter<?>> converter)
            throws IOException {
        SpooledBody body = SpooledBody.readFrom(
                message.getBody(), message.getHeaders().getContentLength(), limits.toJsonBodyLimit());
        CurrentRequest.runOnCompletion(body::close);
        if (body.getSizeInBytes() > MAX_UNRESERVED_BODY_BYTES) {
            HeapReservation reservation = bodyHeapBudget.reserve("The body", estimateDeserializedBytes(body));
            CurrentRequest.runOnCompletion(reservation::close);
            CurrentRequest.setAttribute(CurrentRequest.BODY_RESERVATION_ATTRIBUTE, reservation);
        }
        return new SpooledInputMessage(body, message.getHeaders());
    }

    /** An upper bound. The body size is a poor estimate, because each three-byte "{}," can allocate a map. */
    private static double estimateDeserializedBytes(SpooledBody body) throws IOException {
        long heapBytes = 4 * body.getSizeInBytes();
        byte[] buffer = new byte[8192];
        InputStream input = body.getInputStream();
        for (int byteCount = input.read(buffer); byteCount >= 0; byteCount = input.read(buffer)) {
            for (int i = 0; i < byteCount; i++) {
                heapBytes += HEAP_BYTES_BY_CHARACTER[buffer[i] & 0xff];
            }
        }
        return (double) heapBytes;
    }

    private static int estimateTokenHeapBytes(int character) {
        return switch (character) {
            case '{' -> 144;
            case '[' -> 80;
            case ':' -> 48;
            case ',', '"' -> 24;
            default -> 0;
        };
    }

    private record SpooledInputMessage(SpooledBody body, HttpHeaders headers) implements HttpInputMessage {
        @Override
        public InputStream getBody() throws IOException {
            return body.getInputStream();
        }

        @Override
        public HttpHeaders getHeaders() {
            return headers;
        }
    }
}
