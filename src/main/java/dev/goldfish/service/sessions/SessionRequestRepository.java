package dev.goldfish.service.sessions;

import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.service.platform.storage.BlobStore;
import dev.goldfish.service.platform.storage.BlobStore.PendingBlob;
import dev.goldfish.service.problems.InlineModel;
import dev.goldfish.service.sessions.SessionRequest.RequestAttachments;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.function.Failable;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Repository;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.filter.FilteringParserDelegate;
import tools.jackson.core.filter.TokenFilter;
import tools.jackson.databind.json.JsonMapper;

/** Stores the attachments of session requests, and reassembles a request from its row and its attachments. */
@Repository
public class SessionRequestRepository {
    /** The heap usage of a deserialized number or string and its map entry, excluding the characters. */
    private static final int HEAP_BYTES_PER_SCALAR = 72;

    /** The heap usage of an empty collection and its map entry. */
    private static final int HEAP_BYTES_PER_COLLECTION = 200;

    private static final String INITIAL_POLICY_FIELD = "initialPolicy";

    private final BlobStore blobStore;
    private final JsonMapper jsonMapper;
    private final HeapAccount heapAccount;

    SessionRequestRepository(BlobStore blobStore, JsonMapper jsonMapper, HeapAccount heapAccount) {
        this.blobStore = blobStore;
        this.jsonMapper = jsonMapper;
        this.heapAccount = heapAccount;
    }

    /** Charges the attachments to the current heap reservation. */
    public SessionRequest loadRequest(Session session) {
        return parseRequest(session, TokenFilter.INCLUDE_ALL);
    }

    /** Like {@link #loadRequest}, but skips the initial policy, which is often most of the request. */
    public SessionRequest loadRequestWithoutInitialPolicy(Session session) {
        return parseRequest(session, new TokenFilter() {
            @Override
            public @Nullable TokenFilter includeProperty(String name) {
                return name.equals(INITIAL_POLICY_FIELD) ? null : INCLUDE_ALL;
            }
        });
    }

    /** Concatenates the row's JSON object and the attachments' as text. The stream throws a 404 after a deletion. */
    InputStream openRequestJson(Session session) {
        byte[] rowJson = jsonMapper.writeValueAsBytes(session.getRequestWithoutAttachments());
        String blobId = session.metadata.attachmentsBlobId();
        if (blobId == null) {
            return new ByteArrayInputStream(rowJson);
        }
        rowJson[rowJson.length - 1] = ',';
        InputStream attachmentsJson =
                blobStore.openBlob(blobId, () -> SessionRepository.createNotFoundException(session.getId()));
        Failable.run(() -> attachmentsJson.skipNBytes(1));
        return new SequenceInputStream(new ByteArrayInputStream(rowJson), attachmentsJson);
    }

    private SessionRequest parseRequest(Session session, TokenFilter filter) {
        if (session.metadata.attachmentsBlobId() == null) {
            return session.getRequestWithoutAttachments();
        }
        try (JsonParser parser = createParser(session, filter)) {
            heapAccount.reserveBytes(estimateDeserializedBytes(parser));
        }
        try (JsonParser parser = createParser(session, filter)) {
            return restoreFormatVersion(jsonMapper.readValue(parser, SessionRequest.class), session);
        }
    }

    /** An inline model has the format version under which its session was created. */
    private static SessionRequest restoreFormatVersion(SessionRequest request, Session session) {
        InlineModel model = request.model();
        return model == null
                ? request
                : request.withModelAndInitialPolicy(
                        new InlineModel(model.json(), session.metadata.formatVersion()), request.initialPolicy());
    }

    private JsonParser createParser(Session session, TokenFilter filter) {
        return new FilteringParserDelegate(
                jsonMapper.createParser(openRequestJson(session)),
                filter,
                TokenFilter.Inclusion.INCLUDE_ALL_AND_PATH,
                true);
    }

    /** An object in an array is a record, which the estimate for its scalars covers. */
    private static double estimateDeserializedBytes(JsonParser parser) {
        double heapBytes = 0;
        JsonToken previousToken = null;
        for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
            if (token.isScalarValue()) {
                heapBytes +=
                        HEAP_BYTES_PER_SCALAR + (token == JsonToken.VALUE_STRING ? 2 * parser.getStringLength() : 0);
            } else if (token.isStructStart() && previousToken == JsonToken.PROPERTY_NAME) {
                heapBytes += HEAP_BYTES_PER_COLLECTION;
            }
            previousToken = token;
        }
        return heapBytes;
    }

    PendingAttachments createPendingAttachments() {
        return new PendingAttachments();
    }

    /** The attachments of sessions that are about to be inserted. Equal attachments share one blob. */
    final class PendingAttachments implements AutoCloseable {
        private final List<RequestAttachments> distinctAttachments = new ArrayList<>();
        private final List<PendingBlob> pendingBlobs = new ArrayList<>();
        private final Map<Integer, String> blobIdsByIndex = new HashMap<>();

        void addAttachments(SessionRequest request) {
            RequestAttachments attachments = request.toAttachments();
            if (!attachments.equals(RequestAttachments.NONE) && !distinctAttachments.contains(attachments)) {
                pendingBlobs.add(blobStore.writePendingBlob(output -> jsonMapper.writeValue(output, attachments)));
                distinctAttachments.add(attachments);
                heapAccount.reserveBytes(pendingBlobs.getLast().estimateHeapBytes());
            }
        }

        /**
         * Commits the attachments of a previously added request. Call it in the transaction that inserts the session.
         *
         * @return the blob id, or null if {@code request} has no attachments
         */
        @Nullable
        String commitAttachments(SessionRequest request) {
            int index = distinctAttachments.indexOf(request.toAttachments());
            return index < 0
                    ? null
                    : blobIdsByIndex.computeIfAbsent(
                            index, _ -> pendingBlobs.get(index).commit());
        }

        @Override
        public void close() {
            pendingBlobs.forEach(PendingBlob::close);
        }
    }
}
