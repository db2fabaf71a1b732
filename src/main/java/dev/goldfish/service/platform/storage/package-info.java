/** Database access with the same SQL on SQLite and PostgreSQL: transactions, blobs, ids and idempotency keys. */
@NullMarked
package dev.goldfish.service.platform.storage;

import org.jspecify.annotations.NullMarked;
