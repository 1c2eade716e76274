package io.waybill.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest extends CommandLineFixture {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "serve",
                "send",
                "receive",
                "browse",
                "query",
                "export",
                "import",
                "migrate",
                "queue",
                "queue list",
                "queue create",
                "queue configure",
                "queue purge",
                "queue delete",
                "queue show",
                "queue pause",
                "queue resume",
                "queue drop-consumer",
                "queue move",
                "queue discard",
                "track",
                "status",
                "audit",
                "dead-letters",
                "dead-letters summary",
                "dead-letters replay",
                "tx",
                "tx list",
                "tx show",
                "tx commit",
                "tx rollback",
                "tx forget",
                "user",
                "user add",
                "completion"
            })
    void everyCommandHasHelpWithExamples(String command) {
        assertThat(output((command + " --help").strip().split(" "))).contains("Usage: waybill " + command, "Examples:");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            recieve orders | waybill receive
            queue | Usage: waybill queue
            send | DESTINATION
            send orders tea --prioirty 1 | --priority
            send orders tea --priority 10 | 0 to 9
            send orders tea --ttl soon | a time such as
            send orders tea --ack full | full-receive
            send orders tea --ack full-receive | needs --wait
            send orders tea --ack nack-receive --wait | both success and failure
            send prices tea --topic --wait | --copies
            send orders --file absent.txt | no file 'absent.txt'
            send a;b tea | 'a;b'
            receive orders --selector = | selector
            receive orders --url tcp://127.0.0.1 | not a Waybill URL
            queue create orders --kind transactionl | nearest is 'transactional'
            serve --check --port 70000 | 65535
            serve --check --set autoCraete=false | nearest is 'autoCreate'
            serve --check --config . | '.' is a directory
            serve --check --host 0.0.0.0 | needs users
            serve --check --console 0.0.0.0 | The console cannot listen
            serve --check --console on | PORT, HOST:PORT or off
            user add ann --config absent/waybill.properties | no directory 'absent'
            serve --check --config absent.properties | no file 'absent.properties'
            """)
    void aMistakeIsExplainedWithoutAStackTrace(String command, String explanation) {
        Outcome outcome = run(command.split(" ")).expect(Exit.USAGE);
        assertThat(outcome.err()).contains(explanation).doesNotContain("Exception");
        assertThat(outcome.out()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "browse orders --password=hunter2",
                "browse orders --password hunter2",
                "browse orders --url waybill://ann:hunter2@127.0.0.1",
                "browse orders waybill://127.0.0.1?password=hunter2",
                "serve --check --set user.ann.password=hunter2"
            })
    void aPasswordIsNeverRepeated(String command) {
        Outcome outcome = run(command.split(" "));
        assertThat(outcome.out() + outcome.err()).isNotEmpty().doesNotContain("hunter2");
    }
}
