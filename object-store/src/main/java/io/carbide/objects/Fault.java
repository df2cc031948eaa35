package io.carbide.objects;

/** What becomes of a request on its way. */
public enum Fault {
    NONE,
    /** The answer is 503 Slow Down. */
    THROTTLE,
    /** The connection ends before the store has seen the request. */
    CUT,
    /** The store does what is asked, and the connection ends in its answer's body, or before an answer that has none. */
    CUT_ANSWER,
    /** No answer comes, until the client gives up. */
    HANG
}
