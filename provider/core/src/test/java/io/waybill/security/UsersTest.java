package io.waybill.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.settings.WaybillUrl;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsersTest {
    /** Of "sesame", computed with Python's hashlib. */
    private static final String HASH =
            "pbkdf2-sha256:1000:MDEyMzQ1Njc4OWFiY2RlZg:ddE5H7FRFwsXqElTx_a1HJ496yBaNMzSwFnL2ajCzxE";

    private static Users users(String query) {
        return Users.of(WaybillUrl.parse("waybill:mem:x?" + query).settings());
    }

    private static String refusal(Users users, String user, String password) {
        Refusal refusal = catchThrowableOfType(Refusal.class, () -> users.authenticate(user, password));
        assertThat(refusal.code()).isEqualTo(ErrorCode.MQ_ERROR_ACCESS_DENIED);
        assertThat(users.isCached(user, password)).isFalse();
        return refusal.getMessage();
    }

    @Test
    void withoutUsersAnyoneConnectsAsNobody() {
        Users users = users("");
        assertThat(users.isEmpty()).isTrue();
        assertThat(users.authenticate("ann", "x")).isNull();
        assertThat(users.isCached(null, null)).isTrue();
        assertThat(users.rights().allow(null, Right.ADMINISTER, Rights.EVERYTHING))
                .isTrue();
    }

    @Test
    void anUnknownUserAndAWrongPasswordGetTheSameAnswer() {
        Users users = users("user.ann.password=" + HASH + "&user.bob.password=plain&user.cert.roles=");
        assertThat(refusal(users, "zed", "sesame"))
                .isEqualTo(refusal(users, "ann", "plain"))
                .isEqualTo(refusal(users, "ann", HASH))
                .isEqualTo(refusal(users, "bob", "sesame"))
                .isEqualTo(refusal(users, "cert", "sesame"))
                .isEqualTo(refusal(users, "Bob", "plain"));
        assertThat(refusal(users, null, null)).isEqualTo(refusal(users, "cert", ""));
    }

    @Test
    void onlyAVerifiedPasswordIsCached() {
        Users users = users("user.ann.password=" + HASH);
        assertThat(users.isCached("ann", "sesame")).isFalse();
        assertThat(users.authenticate("ann", "sesame")).isEqualTo("ann");
        refusal(users, "ann", "sesame!");
        assertThat(users.isCached("ann", "sesame")).isTrue();
    }

    @Test
    void aNewHashIsSaltedAndMatchesItsPassword() {
        String hash = PasswordHash.create("pässword");
        assertThat(hash).isNotEqualTo(PasswordHash.create("pässword"));
        assertThat(users("user.ann.password=" + hash).authenticate("ann", "pässword"))
                .isEqualTo("ann");
    }

    @Test
    void aPresentedPasswordIsNeverLookedUp(@TempDir Path directory) throws Exception {
        Path file = Files.writeString(directory.resolve("secret"), "\uFEFFsesame\r\n");
        Users users =
                users("user.ann.password=file:" + file + "&user.bob.password=env:PATH&user.cy.password=pass:env:x");
        assertThat(users.authenticate("ann", "sesame")).isEqualTo("ann");
        assertThat(users.authenticate("bob", System.getenv("PATH"))).isEqualTo("bob");
        assertThat(users.authenticate("cy", "env:x")).isEqualTo("cy");
        refusal(users, "ann", "file:" + file);
        refusal(users, "ann", "pass:sesame");
        refusal(users, "bob", "env:PATH");
    }

    @Test
    void aCertificateMustNameAUser() {
        Users users = users("user.app.example.com.roles=");
        assertThat(users.authenticateCertificate("app.example.com")).isEqualTo("app.example.com");
        assertThat(catchThrowableOfType(Refusal.class, () -> users.authenticateCertificate("other"))
                        .code())
                .isEqualTo(ErrorCode.MQ_ERROR_ACCESS_DENIED);
    }

    @Test
    void onceThereAreRolesOnlyWhatIsGrantedIsAllowed() {
        assertThat(users("user.bob.password=x").rights().allow("bob", Right.SEND, "any"))
                .isTrue();
        Rights rights = users("user.ann.roles=shop, ops&user.bob.password=x"
                        + "&role.shop.send=orders.*,audit&ROLE.ops.Administer=*&role.shop.create=a*")
                .rights();
        assertThat(rights.allow("ann", Right.SEND, "orders.eu")).isTrue();
        assertThat(rights.allow("ann", Right.SEND, "audit")).isTrue();
        assertThat(rights.allow("ann", Right.ADMINISTER, Rights.EVERYTHING)).isTrue();
        assertThat(rights.allow("ann", Right.CREATE, Rights.EVERYTHING)).isFalse();
        assertThat(rights.allow("ann", Right.SEND, "Audit")).isFalse();
        assertThat(rights.allow("ann", Right.RECEIVE, "audit")).isFalse();
        assertThat(rights.allow("bob", Right.SEND, "audit")).isFalse();
        assertThat(rights.allow(null, Right.SEND, "audit")).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            user.a.b.pasword=hunter2                  | The nearest is 'user.a.b.password'
            user.ann=hunter2                          | Unknown setting 'user.ann'
            user..password=hunter2                    | The nearest is 'user.NAME.password'
            user.ann.password=                        | 'user.ann.password' is empty
            user.ann.password=pbkdf2-sha256:hunter2   | not a whole hash
            user.ann.password=PBKDF2-sha256:1:hunter2:AA | not a whole hash
            user.ann.password=env:WAYBILL_UNSET       | 'WAYBILL_UNSET', which is not set
            user.ann.password=file:absent             | 'absent', which cannot be read
            user.ann.roles=shpo&role.shop.send=*      | The nearest is 'shop'
            user.ann.roles=shop                       | 'role.shop.send'
            role.shop.send=*                          | roles but no user
            role.shop.recieve=*                       | The nearest is 'role.shop.receive'
            """)
    void aBadSettingIsNamedWithoutItsSecret(String query, String expected) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> users(query))
                .withMessageContaining(expected)
                .withMessageNotContaining("hunter2");
    }

    @Test
    void aUrlHidesUsersPasswords() {
        assertThat(WaybillUrl.parse("waybill:mem:x?USER.Ann.Password=hunter2"))
                .hasToString("waybill:mem:x?user.Ann.password=***");
    }

    @Property(seed = "1", tries = 2_000)
    void aPatternMatchesWhatItsRegularExpressionWould(
            @ForAll @Chars({'a', 'b', '*'}) @StringLength(min = 1, max = 6) String pattern,
            @ForAll @Chars({'a', 'b'}) @StringLength(max = 7) String name) {
        assertThat(new NamePattern(pattern).matches(name)).isEqualTo(Pattern.matches(pattern.replace("*", ".*"), name));
    }
}
