package io.waybill.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SettingsPageTest {
    @Test
    void theSettingsPageNamesEverySetting() throws IOException {
        String page = Files.readString(Path.of("../../docs/settings.md"));

        for (String key : Setting.keys()) {
            assertThat(page).contains("`" + key.replace("queue.NAME.", "") + "`");
        }
    }
}
