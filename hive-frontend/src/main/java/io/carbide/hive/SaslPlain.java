package io.carbide.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Function;

/**
 * The server's side of Thrift's SASL handshake with the mechanism PLAIN, which Hive's clients use both with and without a
 * password. Thrift's own class needs a security provider for the whole JVM, and takes 100 MB from a stranger.
 */
final class SaslPlain {
    static final int START = 1;
    private static final int BAD = 3;
    private static final int COMPLETE = 5;
    private static final int MAX_MESSAGE = 16 * 1024;

    /** @param actsFor empty unless the client asks to be another user than the one who signs in */
    record Login(String actsFor, String name, String password) {}

    private SaslPlain() {}

    /** @param signIn throws {@link CarbideException} to refuse */
    static <T> T accept(InputStream input, OutputStream output, Function<Login, T> signIn) throws IOException {
        DataInputStream in = new DataInputStream(input);
        try {
            String mechanism = read(in);
            String[] identityNamePassword = read(in).split("\0", -1);
            if (!mechanism.equals("PLAIN") || identityNamePassword.length != 3) {
                throw ErrorCode.NOT_SUPPORTED.error("Sign in with a name and a password; Kerberos is not supported");
            }
            T sender =
                    signIn.apply(new Login(identityNamePassword[0], identityNamePassword[1], identityNamePassword[2]));
            write(COMPLETE, "", output);
            return sender;
        } catch (CarbideException refusal) {
            write(BAD, refusal.code() + ": " + refusal.getMessage(), output);
            throw refusal;
        }
    }

    private static String read(DataInputStream in) throws IOException {
        in.readByte();
        int length = in.readInt();
        if (length < 0 || length > MAX_MESSAGE) {
            throw ErrorCode.INVALID_REQUEST.error("A name and a password may have %,d bytes", MAX_MESSAGE);
        }
        return new String(in.readNBytes(length), UTF_8);
    }

    private static void write(int status, String message, OutputStream output) throws IOException {
        byte[] bytes = message.getBytes(UTF_8);
        DataOutputStream out = new DataOutputStream(output);
        out.writeByte(status);
        out.writeInt(bytes.length);
        out.write(bytes);
        out.flush();
    }
}
