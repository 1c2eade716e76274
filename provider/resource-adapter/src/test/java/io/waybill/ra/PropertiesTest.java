package io.waybill.ra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.settings.WaybillUrl;
import jakarta.resource.spi.InvalidPropertyException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PropertiesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            destination=                   | destinationLookup
            destinationType=Quque          | Use Queue or Topic
            acknowledgeMode=Client         | acknowledgeMode
            subscriptionDurability=Durable | subscriptionName
            shareSubscriptions=true        | subscriptionName
            useJNDI=yes                    | useJNDI
            maxSession=0                   | maxSession
            transactionTimeout=soon        | transactionTimeout
            messageSelector=a AND (        | selector
            """)
    void aBadActivationPropertyIsRefusedByName(String property, String named) {
        assertThatThrownBy(() -> Container.spec("destination=in", property).validate())
                .isInstanceOf(InvalidPropertyException.class)
                .hasMessageContaining(named);
    }

    @Test
    void letterCaseStraySpacesAndOldPackageNamesMakeNoDifference() throws Exception {
        assertThat(Intake.of(Container.spec(
                        "destination= in ",
                        "destinationType=javax.jms.topic ",
                        "acknowledgeMode=DUPS_OK_ACKNOWLEDGE",
                        "maxSession= 2")))
                .isEqualTo(Intake.of(Container.spec(
                        "destination=in",
                        "destinationType=jakarta.jms.Topic",
                        "acknowledgeMode=Dups-ok-acknowledge",
                        "maxSession=2")));
    }

    @ParameterizedTest
    @CsvSource({"orders,'',false", "queue/orders,'',true", "java:/orders,'',true", "a/b,false,false", "orders,true,true"
    })
    void aDestinationIsLookedUpIfItLooksLikeAJndiNameUnlessUseJndiSaysOtherwise(
            String name, String useJndi, boolean lookup) throws Exception {
        assertThat(Intake.of(Container.spec("destination=" + name, "useJNDI=" + useJndi))
                        .lookup())
                .isEqualTo(lookup);
    }

    @Test
    void aUrlOfItsOwnInheritsNoPassword() throws Exception {
        WaybillUrl adapters = WaybillUrl.parse("waybill:mem:one?user=ann&password=secret");

        assertThat(Container.spec("url=waybill:mem:two").resolve(() -> adapters).withSecrets())
                .isEqualTo("waybill:mem:two");
        assertThat(Container.spec("url= ", "user=").resolve(() -> adapters).withSecrets())
                .isEqualTo("waybill:mem:one?password=secret&user=ann");
    }

    @Test
    void aBadUrlStopsTheAdapterAndAMissingOneSaysWhatToSet() {
        WaybillResourceAdapter adapter = new WaybillResourceAdapter();
        assertThatThrownBy(adapter::url).hasMessageContaining("'url'");

        adapter.setUrl("waybill:mem:x?pasword=secret");
        assertThatThrownBy(() -> adapter.start(null))
                .hasMessageContaining("pasword")
                .hasMessageNotContaining("secret");
    }

    @Test
    void aDestinationWithNoNameSaysHowToGiveOne() {
        assertThatThrownBy(new AdministeredQueue()::getQueueName).hasMessageContaining("name=");
    }
}
