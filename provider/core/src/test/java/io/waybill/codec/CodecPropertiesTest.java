package io.waybill.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import net.jqwik.api.constraints.WithNull;

class CodecPropertiesTest {
    @Property(seed = "1")
    void numbersComeBack(@ForAll int small, @ForAll long large, @ForAll @IntRange(max = 63) int shift) {
        UUID id = new UUID(large, small);
        Encoder out = new Encoder(0)
                .putByte(small)
                .putInt(0)
                .putLong(large)
                .putVarLong(large >>> shift)
                .putUuid(id);
        out.setInt(1, small);
        Decoder in = new Decoder(out.toByteArray());
        assertThat(in.getByte()).isEqualTo(small & 0xFF);
        assertThat(in.getInt()).isEqualTo(small);
        assertThat(in.getLong()).isEqualTo(large);
        assertThat(in.getVarLong()).isEqualTo(large >>> shift);
        assertThat(in.getUuid()).isEqualTo(id);
        assertThat(in.remaining()).isZero();
    }

    @Property(seed = "2", tries = 300)
    void textAndBytesComeBackAndNullIsNotEmpty(@ForAll @WithNull String text, @ForAll @WithNull byte[] bytes) {
        Decoder in = new Decoder(new Encoder(1).putString(text).putBytes(bytes).toByteArray());
        assertThat(in.getOptionalString()).isEqualTo(text);
        assertThat(in.getOptionalBytes()).isEqualTo(bytes);
        assertThat(in.remaining()).isZero();
    }

    @Property(seed = "3", tries = 200)
    void collectionsComeBack(
            @ForAll List<Long> numbers, @ForAll @Size(max = 5) Map<@StringLength(max = 9) String, String> strings) {
        Encoder out = new Encoder(8)
                .putList(numbers, (number, to) -> to.putVarLong(number))
                .putStrings(strings);
        Decoder in = new Decoder(out.array(), 0, out.size());
        assertThat(in.getList(Decoder::getVarLong)).isEqualTo(numbers);
        assertThat(in.getStrings()).isEqualTo(strings);
        assertThat(in.remaining()).isZero();
    }

    @Example
    void aDecoderStaysWithinItsSlice() {
        Decoder in = new Decoder(new byte[] {1, 2, 3, 4, 5, 6}, 1, 2);
        assertThat(in.getByte()).isEqualTo(2);
        assertThatExceptionOfType(Refusal.class).isThrownBy(in::getInt);
    }

    @Example
    void aLengthBeyondTheInputIsRefusedBeforeAllocation() {
        assertMalformed("ffffffff07", Decoder::getBytes);
        assertMalformed("ffffffff07", Decoder::getString);
        assertMalformed("ffffffff07", Decoder::getStrings);
        assertMalformed("ffffffff07", in -> in.getList(unread -> 0));
    }

    @Example
    void aValueOutOfRangeIsRefused() {
        assertMalformed("8080808008", Decoder::getVarInt);
        assertMalformed("ffffffffffffffffff02", Decoder::getVarLong);
        assertMalformed("ffffffffffffffffff8100", Decoder::getVarLong);
        assertMalformed("01", in -> in.getEnum(List.of(ErrorCode.MALFORMED)));
        assertMalformed("00", Decoder::getString);
        assertMalformed("00", Decoder::expectEnd);
    }

    private static void assertMalformed(String hex, Consumer<Decoder> reader) {
        assertThatExceptionOfType(Refusal.class)
                .isThrownBy(() -> reader.accept(new Decoder(HexFormat.of().parseHex(hex))))
                .matches(refusal -> refusal.code() == ErrorCode.MALFORMED);
    }
}
