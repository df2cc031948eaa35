package io.carbide.presto.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.HexFormat;
import org.apache.commons.codec.digest.DigestUtils;

/** Bytes for the {@link Library}. Digests take and give bytes, where Spark's give hexadecimal text. */
final class BinaryFunctions {
    private BinaryFunctions() {}

    static long length(byte[] bytes) {
        return bytes.length;
    }

    static byte[] toUtf8(String text) {
        return text.getBytes(UTF_8);
    }

    static String fromUtf8(byte[] bytes) {
        return new String(bytes, UTF_8);
    }

    static String toHex(byte[] bytes) {
        return HexFormat.of().withUpperCase().formatHex(bytes);
    }

    static byte[] fromHex(String text) {
        return HexFormat.of().parseHex(text);
    }

    static String toBase64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }

    static byte[] fromBase64(String text) {
        return Base64.getDecoder().decode(text);
    }

    static byte[] md5(byte[] bytes) {
        return DigestUtils.md5(bytes);
    }

    static byte[] sha1(byte[] bytes) {
        return DigestUtils.sha1(bytes);
    }

    static byte[] sha256(byte[] bytes) {
        return DigestUtils.sha256(bytes);
    }

    static byte[] sha512(byte[] bytes) {
        return DigestUtils.sha512(bytes);
    }
}
