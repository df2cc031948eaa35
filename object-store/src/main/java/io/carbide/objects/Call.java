package io.carbide.objects;

/**
 * One request to the store.
 *
 * @param target the path and the query
 */
public record Call(String method, String target) {
    public boolean isListing() {
        return target.contains("list-type=");
    }

    /** The server's check of its storage, which it makes each second. */
    public boolean isProbe() {
        return method.equals("HEAD") && target.endsWith("/carbide.id");
    }

    public boolean is(String wanted, String ending) {
        return method.equals(wanted) && target.endsWith(ending);
    }
}
