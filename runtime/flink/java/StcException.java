package stc.flink;

/** A failure that stc has put into words. Java's own stack would add nothing to them. */
public final class StcException extends RuntimeException {
    StcException(String message) {
        this(message, null);
    }

    StcException(String message, Throwable cause) {
        super(message, cause, true, false);
    }
}
