package io.waybill.containers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SetUpPageTest {
    @ParameterizedTest
    @ValueSource(strings = {"wildfly.cli", "liberty.xml", "glassfish.sh"})
    void thePageShowsTheVeryFileThatEachServersTestApplies(String file) throws IOException {
        assertThat(Path.of("../docs/jakarta-ee.md"))
                .content()
                .contains("\n" + Files.readString(Archives.SET_UP.resolve(file)) + "```");
    }
}
