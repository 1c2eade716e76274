package io.waybill.durability;

import java.io.IOException;
import java.nio.file.Path;

/** A real file system of 96 MiB for a test to fill. Each method returns whether it succeeded. */
public final class Tmpfs {
    private Tmpfs() {}

    public static boolean mount(Path at) throws InterruptedException {
        return run("mount", "-t", "tmpfs", "-o", "size=96m", "tmpfs", at.toString());
    }

    public static boolean unmount(Path at) throws InterruptedException {
        return run("umount", at.toString());
    }

    private static boolean run(String... command) throws InterruptedException {
        try {
            return new ProcessBuilder(command)
                            .redirectErrorStream(true)
                            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                            .start()
                            .waitFor()
                    == 0;
        } catch (IOException noSuchProgram) {
            return false;
        }
    }
}
