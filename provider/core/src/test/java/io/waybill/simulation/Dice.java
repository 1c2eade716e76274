package io.waybill.simulation;

import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;

/** The one source of chance in a run. */
@SuppressWarnings("serial")
final class Dice extends Random {
    Dice(long seed) {
        // Neighbouring seeds would otherwise begin with nearly the same numbers.
        super(new SplittableRandom(seed).nextLong());
    }

    boolean oneIn(int times) {
        return nextInt(times) == 0;
    }

    /** Returns a number from 1 to {@code most}, with each order of magnitude equally likely. */
    int skewed(int most) {
        return (int) StrictMath.pow(most + 1.0, nextDouble());
    }

    <T> T pick(List<T> choices) {
        return choices.get(nextInt(choices.size()));
    }

    UUID uuid() {
        return new UUID(nextLong(), nextLong());
    }
}
