package io.waybill.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnippetsTest {
    @ParameterizedTest
    @CsvSource({
        "transactions.md, examples/src/main/java",
        "links.md, examples/src/main/java",
        "from-msmq.md, examples/src/main/java",
        "spring.md, examples/spring-boot/src",
        "camel.md, examples/camel/src",
        "testing.md, provider/junit/src/test/java"
    })
    void eachJavaSnippetOfAPageIsCopiedFromCodeThatATestRuns(String page, String sources) throws IOException {
        List<String> code = new ArrayList<>();
        try (Stream<Path> files = Files.walk(Path.of("..", sources))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                code.add(withoutLayout(Files.readString(file)));
            }
        }
        List<String> snippets = Pattern.compile("(?s)```java(.*?)```")
                .matcher(Files.readString(Path.of("..", "docs", page)))
                .results()
                // An excerpt closes its last block early.
                .map(snippet -> withoutLayout(snippet.group(1)).replaceFirst("}$", ""))
                .toList();

        assertThat(snippets).isNotEmpty().allMatch(snippet -> code.stream().anyMatch(file -> file.contains(snippet)));
    }

    @Test
    void theSpringPageShowsTheVeryPropertiesThatTheRecoveryTestsUse() throws IOException {
        assertThat(Path.of("../docs/spring.md"))
                .content()
                .contains(Files.readString(Path.of("spring-boot/src/main/resources/application.properties")));
    }

    private static String withoutLayout(String java) {
        return java.replaceAll("\\s+", "");
    }
}
