package dev.goldfish.core.formats.table;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.Spaces;
import java.util.function.Function;

/** Collects the names of states, actions or observations, and applies the validation common to all formats. */
public final class NameCollector {
    /** In UTF-16 code units. */
    public static final int MAX_NAME_LENGTH = 2_000;

    private final String itemKind;
    private final Limits limits;
    private final NameIndex.NameIndexBuilder builder = new NameIndex.NameIndexBuilder();

    public NameCollector(String itemKind, Limits limits) {
        this.itemKind = itemKind;
        this.limits = limits;
    }

    /**
     * Appends {@code name}. If it is invalid, throws the exception that {@code errorFactory} creates from the message.
     */
    public void addName(String name, Function<String, InvalidInputException> errorFactory) {
        if (name.equals("*") || name.equals(Spaces.START)) {
            throw errorFactory.apply(MessageText.quoteText(name) + " is reserved; choose another name.");
        }
        checkCharacters(name, errorFactory);
        if (!builder.add(name)) {
            throw errorFactory.apply("%s is listed twice; the names of %s must be distinct."
                    .formatted(MessageText.quoteText(name), itemKind));
        }
        limits.checkItemCount(builder.size(), itemKind);
        limits.heap().reserveString(name);
    }

    /** Rejects a name that is empty, is too long or contains a control character. */
    public static void checkCharacters(String name, Function<String, InvalidInputException> errorFactory) {
        if (name.isEmpty() || name.length() > MAX_NAME_LENGTH || containsControlCharacter(name)) {
            throw errorFactory.apply("%s is not a valid name; expected 1 to %s characters and no control character."
                    .formatted(MessageText.quoteText(name), MAX_NAME_LENGTH));
        }
    }

    private static boolean containsControlCharacter(String name) {
        for (int i = 0; i < name.length(); i++) {
            if (Character.isISOControl(name.charAt(i))) {
                return true;
            }
        }
        return false;
    }

    public NameIndex build() {
        return builder.build();
    }
}
