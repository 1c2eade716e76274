package io.waybill.network.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.error.Refusal;
import io.waybill.protocol.Event;
import io.waybill.protocol.Receipt;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class FrameCodecTest {
    @Property(tries = 60, seed = "7801")
    void framesArriveAsSentHoweverTheStreamIsCut(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 100_000) int slice) {
        List<Frame> sent = new Samples(seed).frames();
        List<Frame> received = new ArrayList<>();
        FrameFuzzer.read(Samples.bytes(sent.toArray(Frame[]::new)), slice, received::add);
        assertThat(received)
                .usingRecursiveComparison()
                .withEqualsForType(Arrays::equals, byte[].class)
                .withEqualsForType(
                        (a, b) -> a.code() == b.code()
                                && a.rolledBack() == b.rolledBack()
                                && a.getMessage().equals(b.getMessage()),
                        Refusal.class)
                .isEqualTo(sent);
    }

    @Property(tries = 40, seed = "7801")
    void damagedFramesAreRefusedAsMalformedOrReadSoundly(@ForAll long seed) {
        Random random = new Random(seed);
        for (Frame frame : new Samples(seed).frames()) {
            byte[] bytes = Samples.bytes(frame);
            byte[] input = new byte[bytes.length + 1];
            System.arraycopy(bytes, 0, input, 1, bytes.length);
            for (int damage = 0; damage < 4; damage++) {
                input[random.nextInt(Math.min(input.length, 80))] = (byte) random.nextInt();
                FrameFuzzer.fuzzerTestOneInput(input);
            }
        }
    }

    @Test
    void theSamplesCoverEveryRequestReplyAndEvent() {
        Samples samples = new Samples(0);
        assertThat(kinds(samples.requests())).containsExactlyInAnyOrder(Request.class.getPermittedSubclasses());
        assertThat(kinds(samples.replies())).containsExactlyInAnyOrder(Reply.class.getPermittedSubclasses());
        List<Event> events = new ArrayList<>(samples.events());
        events.add(new Event.Restored());
        assertThat(kinds(events)).containsExactlyInAnyOrder(Event.class.getPermittedSubclasses());
    }

    @Test
    void aFrameIsLaidOutAsTheSpecificationShows() {
        Frame commit = new Frame.Call(1, 300, 300, new Request.Commit(List.of(new Receipt(2, 5)), 3));
        assertThat(HexFormat.ofDelimiter(" ").formatHex(Samples.bytes(commit)))
                .isEqualTo("00 00 00 09 53 01 ac 02 ac 02 01 02 05 03");
    }

    @Test
    void anOversizedFrameIsRefusedByItsHeaderAlone() {
        assertThatThrownBy(() -> FrameFuzzer.read(HexFormat.of().parseHex("ffffffff49"), 5, frame -> {}))
                .hasMessageContaining("4294967295 bytes is longer than");
    }

    @Test
    void anotherVersionIsNamed() {
        byte[] preamble = FrameReader.preamble();
        preamble[7] = 9;
        assertThatThrownBy(() -> new FrameReader().readHeader(ByteBuffer.wrap(preamble)))
                .hasMessageContaining("versions 1 and 9");
    }

    private static Set<Class<?>> kinds(List<?> values) {
        return values.stream().map(Object::getClass).collect(Collectors.toSet());
    }
}
