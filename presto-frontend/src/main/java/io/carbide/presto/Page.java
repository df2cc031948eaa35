package io.carbide.presto;

import java.util.Map;

/** One reply of the protocol. */
record Page(byte[] json, Map<String, String> headers) {}
