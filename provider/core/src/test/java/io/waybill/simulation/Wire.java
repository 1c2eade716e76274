package io.waybill.simulation;

/** One connection of the fake network. Each direction keeps its order, may be late, and may fall silent alone. */
final class Wire {
    /** One direction, and the end that listens to it. */
    final class Direction {
        private final Runnable noticeLoss;
        private long busyUntilUs;
        private boolean severed;
        private boolean noticed;

        private Direction(Runnable noticeLoss) {
            this.noticeLoss = noticeLoss;
        }

        void carry(Runnable arrival) {
            long nowUs = world.time.nowUs();
            long delayUs = !world.calm && world.dice.oneIn(200) ? 100 * world.latency() : world.latency();
            busyUntilUs = Math.max(busyUntilUs, nowUs + delayUs);
            if (!broken || !senderHasLeft()) {
                world.time.after(busyUntilUs - nowUs, () -> {
                    if (!severed) {
                        arrival.run();
                    }
                });
            }
        }

        private boolean senderHasLeft() {
            return (equals(up) ? down : up).noticed;
        }

        private void fail() {
            severed = world.dice.nextBoolean();
            world.time.after(world.dice.skewed(10 * world.thinkingUs), () -> {
                severed = true;
                noticed = true;
                noticeLoss.run();
            });
        }
    }

    final Direction up;
    final Direction down;

    private final World world;
    private boolean broken;

    /** Each end hears of a loss in its own time, and receives nothing afterwards. */
    Wire(World world, Runnable farEndNotices, Runnable nearEndNotices) {
        this.world = world;
        up = new Direction(farEndNotices);
        down = new Direction(nearEndNotices);
    }

    void fail() {
        if (!broken) {
            broken = true;
            up.fail();
            down.fail();
        }
    }
}
