package io.waybill.network.wire;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** A Jazzer target: any bytes are refused as malformed, or are frames that stay the same when written and read again. */
public final class FrameFuzzer {
    private FrameFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length == 0) {
            return;
        }
        // The first byte says how the network cuts the rest.
        List<Frame> frames = new ArrayList<>();
        try {
            read(Arrays.copyOfRange(input, 1, input.length), 1 + (input[0] & 0xFF), frames::add);
        } catch (Refusal refusal) {
            if (refusal.code() != ErrorCode.MALFORMED) {
                throw refusal;
            }
        }
        byte[] written = Samples.bytes(frames.toArray(Frame[]::new));
        List<Frame> again = new ArrayList<>();
        read(written, Integer.MAX_VALUE, again::add);
        if (!Arrays.equals(written, Samples.bytes(again.toArray(Frame[]::new)))) {
            throw new AssertionError("A frame changes on its way");
        }
    }

    /** Reads what follows the preamble, in slices. */
    static void read(byte[] stream, int slice, Consumer<Frame> frames) {
        FrameReader reader = new FrameReader();
        reader.allow(FrameCodec.MAX_CALL_BYTES);
        reader.readHeader(ByteBuffer.wrap(FrameReader.preamble()));
        byte[] scratch = new byte[512];
        for (int start = 0; start < stream.length; start += Math.min(slice, stream.length - start)) {
            ByteBuffer in = ByteBuffer.wrap(stream, start, Math.min(slice, stream.length - start));
            for (Frame frame; reader.readHeader(in) && (frame = reader.readRest(in, scratch)) != null; ) {
                frames.accept(frame);
            }
        }
    }
}
