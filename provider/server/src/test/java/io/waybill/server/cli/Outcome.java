package io.waybill.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** How a command ended, and what it wrote. */
record Outcome(int code, String out, String err) {
    Outcome expect(Exit exit) {
        assertThat(code).as("exit code of %s", this).isEqualTo(exit.code());
        return this;
    }

    List<Map<String, Object>> json() throws IOException {
        List<Map<String, Object>> objects = new ArrayList<>();
        for (String line : out.lines().toList()) {
            objects.add(JSON.std.mapFrom(line));
        }
        return objects;
    }
}
