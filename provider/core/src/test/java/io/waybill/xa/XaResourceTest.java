package io.waybill.xa;

import static io.waybill.xa.Rig.PATIENCE_MS;
import static javax.transaction.xa.XAException.XAER_DUPID;
import static javax.transaction.xa.XAException.XAER_INVAL;
import static javax.transaction.xa.XAException.XAER_NOTA;
import static javax.transaction.xa.XAException.XAER_PROTO;
import static javax.transaction.xa.XAException.XAER_RMFAIL;
import static javax.transaction.xa.XAException.XA_RBBASE;
import static javax.transaction.xa.XAException.XA_RBEND;
import static javax.transaction.xa.XAResource.TMENDRSCAN;
import static javax.transaction.xa.XAResource.TMFAIL;
import static javax.transaction.xa.XAResource.TMJOIN;
import static javax.transaction.xa.XAResource.TMNOFLAGS;
import static javax.transaction.xa.XAResource.TMRESUME;
import static javax.transaction.xa.XAResource.TMSTARTRSCAN;
import static javax.transaction.xa.XAResource.TMSUCCESS;
import static javax.transaction.xa.XAResource.TMSUSPEND;
import static javax.transaction.xa.XAResource.XA_OK;
import static javax.transaction.xa.XAResource.XA_RDONLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.waybill.Admin;
import io.waybill.QueueSettings;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.TransactionInProgressException;
import jakarta.jms.TransactionRolledBackException;
import jakarta.jms.XAConnection;
import jakarta.jms.XASession;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The XA contract, with the test as the transaction manager. */
@ParameterizedClass
@EnumSource
class XaResourceTest {
    private static final Xid FIRST = xid(1);
    private static final Xid SECOND = xid(2);

    @Parameter
    Rig.Transport transport;

    private Rig rig;
    private Party party;

    @BeforeEach
    void open(@TempDir Path directory) throws JMSException {
        rig = new Rig(transport, directory);
        party = new Party();
    }

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void aOnePhaseCommitConsumesAndSendsTogether() throws Exception {
        rig.send("in", "request");
        party.forward(FIRST);
        assertThat(rig.drain("out")).isEmpty();

        party.xa.commit(FIRST, true);

        assertThat(rig.drain("out")).containsExactly("request");
        assertThat(rig.depth("in")).isZero();
    }

    @Test
    void aPreparedBranchHidesItsSendsAndHoldsItsReceivesAcrossACrashUntilItCommits() throws Exception {
        rig.send("in", "request");
        party.forward(FIRST);
        assertThat(party.xa.prepare(FIRST)).isEqualTo(XA_OK);

        rig.crashAndRestart();
        assertThat(rig.drain("in")).isEmpty();
        assertThat(rig.drain("out")).isEmpty();
        new Party().xa.commit(FIRST, false);
        rig.crashAndRestart();

        assertThat(rig.drain("out")).containsExactly("request");
        assertThat(rig.depth("in")).isZero();
        assertThat(new Party().prepared()).isEmpty();
    }

    @Test
    void aPreparedBranchThatRollsBackAfterACrashRedeliversItsReceives() throws Exception {
        rig.send("in", "request");
        party.forward(FIRST);
        party.xa.prepare(FIRST);

        rig.crashAndRestart();
        Party recoverer = new Party();
        recoverer.xa.rollback(FIRST);

        assertThat(recoverer.receive().getIntProperty("JMSXDeliveryCount")).isEqualTo(2);
        assertThat(rig.drain("out")).isEmpty();
        assertThat(recoverer.prepared()).isEmpty();
    }

    @Test
    void aCrashRollsBackAnUnpreparedBranch() throws Exception {
        rig.send("in", "request");
        party.forward(FIRST);

        rig.crashAndRestart();

        assertThat(codeOf(() -> new Party().xa.prepare(FIRST))).isEqualTo(XAER_NOTA);
        assertThat(rig.drain("in")).containsExactly("request");
        assertThat(rig.drain("out")).isEmpty();
    }

    @Test
    void aBranchCutInTwoByACrashNeverCommitsItsSecondHalf() throws Exception {
        party.xa.start(FIRST, TMNOFLAGS);
        party.send("first half");
        rig.crashAndRestart();

        assertThatThrownBy(() -> {
                    party.send("second half");
                    party.xa.end(FIRST, TMSUCCESS);
                    party.xa.commit(FIRST, true);
                })
                .isInstanceOfAny(JMSException.class, XAException.class);
        assertThat(rig.drain("out")).isEmpty();
    }

    @Test
    void aBranchThatDidNothingVotesReadOnlyAndIsForgotten() throws Exception {
        party.xa.start(FIRST, TMNOFLAGS);
        assertThat(party.consumer().receiveNoWait()).isNull();
        party.xa.end(FIRST, TMSUCCESS);

        assertThat(party.xa.prepare(FIRST)).isEqualTo(XA_RDONLY);
        assertThat(party.prepared()).isEmpty();
        assertThat(codeOf(() -> party.xa.rollback(FIRST))).isEqualTo(XAER_NOTA);
    }

    @Test
    void sessionsThatJoinABranchCommitAsOne() throws Exception {
        Party other = new Party();
        party.xa.start(FIRST, TMNOFLAGS);
        other.xa.start(FIRST, TMJOIN);
        party.send("a");
        other.send("b");
        other.xa.end(FIRST, TMSUCCESS);
        party.xa.end(FIRST, TMSUCCESS);
        party.xa.start(FIRST, TMJOIN);
        party.send("c");
        party.xa.end(FIRST, TMSUCCESS);

        other.xa.prepare(FIRST);
        party.xa.commit(FIRST, false);

        assertThat(rig.drain("out")).containsExactlyInAnyOrder("a", "b", "c");
    }

    @Test
    void aSuspendedBranchIsKeptApartFromTheWorkThatInterruptsIt() throws Exception {
        rig.send("in", "outer", "inner");
        party.xa.start(FIRST, TMNOFLAGS);
        party.send(party.receive().getBody(String.class));
        party.xa.end(FIRST, TMSUSPEND);
        party.forward(SECOND);
        party.xa.rollback(SECOND);
        party.send("outside");
        party.xa.start(FIRST, TMRESUME);
        party.send("resumed");
        party.xa.end(FIRST, TMSUCCESS);
        party.xa.commit(FIRST, true);

        assertThat(rig.drain("out")).containsExactly("outside", "outer", "resumed");
        assertThat(rig.drain("in")).containsExactly("inner");
    }

    @Test
    void aSuspendedBranchCanBeEndedWithoutResuming() throws Exception {
        party.xa.start(FIRST, TMNOFLAGS);
        party.send("a");
        party.xa.end(FIRST, TMSUSPEND);
        party.xa.end(FIRST, TMSUCCESS);
        party.xa.commit(FIRST, true);

        assertThat(rig.drain("out")).containsExactly("a");
    }

    @Test
    void aBranchOutlivesItsConsumerAndAnEndedOneItsConnection() throws Exception {
        rig.send("in", "request");
        party.xa.start(FIRST, TMNOFLAGS);
        party.send(party.receive().getBody(String.class));
        party.consumer().close();
        party.xa.end(FIRST, TMSUCCESS);
        party.connection.close();

        new Party().xa.commit(FIRST, true);

        assertThat(rig.drain("out")).containsExactly("request");
        assertThat(rig.depth("in")).isZero();
    }

    @Test
    void outsideABranchASessionAcknowledgesByItself() throws Exception {
        rig.send("in", "request");
        party.send(party.receive().getBody(String.class));
        party.xa.start(FIRST, TMNOFLAGS);
        party.xa.end(FIRST, TMSUCCESS);
        party.xa.rollback(FIRST);
        party.connection.close();

        assertThat(rig.drain("out")).containsExactly("request");
        assertThat(rig.depth("in")).isZero();
    }

    @Test
    void aBranchCannotBeCompletedThroughItsSession() throws Exception {
        party.xa.start(FIRST, TMNOFLAGS);

        assertThatThrownBy(party.session::commit).isInstanceOf(TransactionInProgressException.class);
        assertThatThrownBy(party.session::rollback).isInstanceOf(TransactionInProgressException.class);
    }

    @Test
    void aFailedBranchCannotCommit() throws Exception {
        party.xa.start(FIRST, TMNOFLAGS);
        party.send("a");
        party.xa.end(FIRST, TMFAIL);

        assertThat(codeOf(() -> party.xa.commit(FIRST, true))).isBetween(XA_RBBASE, XA_RBEND);
        assertThat(rig.drain("out")).isEmpty();
    }

    @Test
    void aBranchThatTimesOutRollsBackAndItsLateSendNeverAppears() throws Exception {
        rig.send("in", "request");
        assertThat(party.xa.setTransactionTimeout(10)).isTrue();
        party.xa.start(FIRST, TMNOFLAGS);
        party.receive();

        rig.advance(Duration.ofSeconds(11));

        assertThatThrownBy(() -> party.send("late")).isInstanceOf(TransactionRolledBackException.class);
        assertThat(codeOf(() -> party.xa.end(FIRST, TMSUCCESS))).isEqualTo(XAException.XA_RBTIMEOUT);
        assertThatThrownBy(() -> party.send("later")).isInstanceOf(TransactionRolledBackException.class);
        assertThat(rig.drain("in")).containsExactly("request");
        assertThat(rig.drain("out")).isEmpty();
    }

    @Test
    void anEndedBranchThatTimesOutIsReportedAsRolledBackNotAsUnknown() throws Exception {
        party.xa.setTransactionTimeout(10);
        party.sendIn(FIRST, "a");

        rig.advance(Duration.ofSeconds(11));

        assertThat(codeOf(() -> party.xa.commit(FIRST, true))).isEqualTo(XAException.XA_RBTIMEOUT);
        assertThat(rig.drain("out")).isEmpty();
    }

    @Test
    void eachBranchKeepsTheTimeoutItStartedWithAndAPreparedOneHasNone() throws Exception {
        party.xa.setTransactionTimeout(30);
        party.sendIn(FIRST, "patient");
        party.xa.setTransactionTimeout(1);
        party.sendIn(SECOND, "prepared");
        party.xa.prepare(SECOND);

        rig.advance(Duration.ofSeconds(29));
        party.xa.commit(FIRST, true);
        rig.advance(Duration.ofDays(30));
        party.xa.commit(SECOND, false);

        assertThat(rig.drain("out")).containsExactly("patient", "prepared");
    }

    @Test
    void afterAnotherThreadRollsItsBranchBackASessionRefusesWorkUntilTheNextStart() throws Exception {
        rig.send("in", "request");
        party.xa.start(FIRST, TMNOFLAGS);
        party.receive();

        reap(FIRST);

        assertThatThrownBy(() -> party.send("late")).isInstanceOf(JMSException.class);
        assertThatThrownBy(party::receive).isInstanceOf(JMSException.class);
        party.forward(SECOND);
        party.xa.commit(SECOND, true);
        assertThat(rig.drain("out")).containsExactly("request");
    }

    @Test
    void aReceiveThatOutwaitsItsBranchNeitherBlocksTheRollbackNorTakesAMessage() throws Exception {
        MessageConsumer consumer = party.consumer();
        FutureTask<Message> receive = new FutureTask<>(() -> {
            party.xa.start(FIRST, TMNOFLAGS);
            party.send("waiting");
            return consumer.receive(PATIENCE_MS);
        });
        Thread receiver = new Thread(receive);
        receiver.start();
        await().pollInterval(Duration.ofMillis(5)).until(() -> isIn(receiver, "receive"));

        reap(FIRST);
        rig.send("in", "request");

        assertThatThrownBy(receive::get).hasCauseInstanceOf(JMSException.class);
        assertThat(rig.drain("in")).containsExactly("request");
    }

    @Test
    void recoverListsEveryPreparedBranchByteForByteOnAnyConnection() throws Exception {
        byte[] longest = new byte[Xid.MAXGTRIDSIZE];
        new Random(1).nextBytes(longest);
        List<Xid> xids = List.of(
                new PlainXid(0, new byte[] {0}, new byte[0]),
                new PlainXid(0, new byte[] {0, 0}, new byte[0]),
                new PlainXid(0, new byte[] {0}, new byte[] {0}),
                new PlainXid(Integer.MAX_VALUE, longest, longest));
        for (Xid xid : xids) {
            party.sendIn(xid, "a");
            party.xa.prepare(xid);
        }
        party.sendIn(FIRST, "unprepared");
        List<String> expected = xids.stream().map(XaResourceTest::spell).toList();

        assertThat(new Party().prepared()).containsExactlyInAnyOrderElementsOf(expected);
        rig.crashAndRestart();
        Party recoverer = new Party();
        assertThat(recoverer.prepared()).containsExactlyInAnyOrderElementsOf(expected);

        Xid[] found = recoverer.xa.recover(TMSTARTRSCAN);
        assertThat(recoverer.xa.recover(TMNOFLAGS)).isEmpty();
        assertThat(recoverer.xa.recover(TMENDRSCAN)).isEmpty();
        for (Xid xid : found) {
            recoverer.xa.commit(xid, false);
        }
        assertThat(rig.drain("out")).hasSize(xids.size());
    }

    @Test
    void aPreparedBranchSurvivesCompactionAndACommittedOneIsNotListed() throws Exception {
        rig.send("in", "committed", "prepared");
        party.forward(FIRST);
        party.xa.prepare(FIRST);
        party.forward(SECOND);
        party.xa.prepare(SECOND);
        party.xa.commit(FIRST, false);

        rig.churnUntilTheLogIsReplaced();
        rig.crashAndRestart();

        Party recoverer = new Party();
        assertThat(recoverer.prepared()).containsExactly(spell(SECOND));
        assertThat(rig.drain("in")).isEmpty();
        recoverer.xa.commit(SECOND, false);
        assertThat(rig.drain("out")).containsExactly("committed", "prepared");
        assertThat(rig.depth("in")).isZero();
    }

    @Test
    void aLargeBodyInAPreparedBranchSurvivesACrash() throws Exception {
        String large = "0123456789".repeat(300_000);
        party.sendIn(FIRST, large);
        party.xa.prepare(FIRST);

        rig.crashAndRestart();
        new Party().xa.commit(FIRST, false);

        assertThat(rig.drain("out").equals(List.of(large))).isTrue();
    }

    @Test
    void aPreparedBranchCommitsAlthoughItsQueueHasFilledSince() throws Exception {
        try (Admin admin = rig.factory().admin()) {
            admin.createQueue("out", QueueSettings.DEFAULTS.withMaxMessages(1));
        }
        party.sendIn(FIRST, "reserved");
        party.xa.prepare(FIRST);
        rig.crashAndRestart();
        Party recoverer = new Party();

        assertThatThrownBy(() -> recoverer.send("too many")).isInstanceOf(JMSException.class);
        recoverer.xa.commit(FIRST, false);

        assertThat(rig.drain("out")).containsExactly("reserved");
    }

    @Test
    void aCommitThatIsRepeatedTakesEffectOnce() throws Exception {
        party.sendIn(FIRST, "a");
        party.xa.prepare(FIRST);
        party.xa.commit(FIRST, false);

        // In recovery, which is what repeats a commit, Narayana takes this code as success.
        assertThat(codeOf(() -> new Party().xa.commit(FIRST, false))).isEqualTo(XAER_NOTA);
        assertThat(rig.drain("out")).containsExactly("a");
    }

    @Test
    void anUnknownBranchIsRefusedAndTheResourceStillWorks() throws Exception {
        assertThat(codeOf(() -> party.xa.commit(FIRST, false))).isEqualTo(XAER_NOTA);
        assertThat(codeOf(() -> party.xa.commit(FIRST, true))).isEqualTo(XAER_NOTA);
        assertThat(codeOf(() -> party.xa.prepare(FIRST))).isEqualTo(XAER_NOTA);
        assertThat(codeOf(() -> party.xa.rollback(FIRST))).isEqualTo(XAER_NOTA);
        assertThat(codeOf(() -> party.xa.forget(FIRST))).isEqualTo(XAER_NOTA);
        assertThat(codeOf(() -> party.xa.start(FIRST, TMJOIN))).isEqualTo(XAER_NOTA);
        assertThat(codeOf(() -> party.xa.start(FIRST, TMRESUME))).isEqualTo(XAER_PROTO);

        assertThat(party.prepared()).isEmpty();
        party.sendIn(FIRST, "a");
        party.xa.commit(FIRST, true);
        assertThat(rig.drain("out")).containsExactly("a");
    }

    @Test
    void aCallOutOfOrderIsRefusedAndTheBranchIsUnharmed() throws Exception {
        Party other = new Party();
        party.xa.start(FIRST, TMNOFLAGS);
        party.send("a");
        assertThat(codeOf(() -> party.xa.start(SECOND, TMNOFLAGS))).isEqualTo(XAER_PROTO);
        assertThat(codeOf(() -> other.xa.start(FIRST, TMNOFLAGS))).isEqualTo(XAER_DUPID);
        assertThat(codeOf(() -> other.xa.prepare(FIRST))).isEqualTo(XAER_PROTO);
        party.xa.end(FIRST, TMSUCCESS);
        assertThat(codeOf(() -> party.xa.commit(FIRST, false))).isEqualTo(XAER_PROTO);
        party.xa.prepare(FIRST);
        assertThat(codeOf(() -> party.xa.start(FIRST, TMJOIN))).isEqualTo(XAER_PROTO);
        assertThat(codeOf(() -> party.xa.start(FIRST, TMNOFLAGS))).isEqualTo(XAER_DUPID);
        party.xa.commit(FIRST, false);

        assertThat(rig.drain("out")).containsExactly("a");
    }

    @Test
    void badArgumentsAreInvalid() {
        Xid tooLong = new PlainXid(1, new byte[Xid.MAXGTRIDSIZE + 1], new byte[1]);

        assertThat(codeOf(() -> party.xa.start(null, TMNOFLAGS))).isEqualTo(XAER_INVAL);
        assertThat(codeOf(() -> party.xa.start(tooLong, TMNOFLAGS))).isEqualTo(XAER_INVAL);
        assertThat(codeOf(() -> party.xa.start(FIRST, TMFAIL))).isEqualTo(XAER_INVAL);
        assertThat(codeOf(() -> party.xa.setTransactionTimeout(-1))).isEqualTo(XAER_INVAL);
        assertThat(codeOf(() -> party.xa.recover(TMJOIN))).isEqualTo(XAER_INVAL);
    }

    @Test
    void anOutageIsAFailureOfTheResourceManagerAndDecidesNothing() throws Exception {
        rig.factory().close();
        rig.factory().setProperty("reconnect", "false");
        Party impatient = new Party();
        impatient.sendIn(FIRST, "a");
        impatient.xa.prepare(FIRST);

        rig.crash();

        assertThat(codeOf(() -> impatient.xa.rollback(FIRST))).isEqualTo(XAER_RMFAIL);
        assertThat(codeOf(() -> impatient.xa.commit(FIRST, false))).isEqualTo(XAER_RMFAIL);
        assertThat(codeOf(impatient::prepared)).isEqualTo(XAER_RMFAIL);
        rig.start();
        assertThat(new Party().prepared()).containsExactly(spell(FIRST));
    }

    @Test
    void aOnePhaseCommitThatCannotLeaveTheClientIsReportedAsRolledBack() throws Exception {
        party.sendIn(FIRST, "a");
        party.connection.close();

        assertThat(codeOf(() -> party.xa.commit(FIRST, true))).isBetween(XA_RBBASE, XA_RBEND);
        assertThat(rig.drain("out")).isEmpty();
    }

    @Test
    void theResourceIsNotSerializableAndIsItsOwnManagerOnly() throws Exception {
        assertThat(party.xa).isNotInstanceOf(Serializable.class);
        assertThat(party.xa.isSameRM(party.session.getXAResource())).isTrue();
        assertThat(party.xa.isSameRM(new Party().xa)).isFalse();
    }

    /** Does what a transaction manager's timeout thread does. */
    private void reap(Xid xid) throws Exception {
        FutureTask<Void> reaper = new FutureTask<>(() -> {
            party.xa.end(xid, TMFAIL);
            party.xa.rollback(xid);
            return null;
        });
        new Thread(reaper).start();
        reaper.get(PATIENCE_MS / 2, TimeUnit.MILLISECONDS);
    }

    private static boolean isIn(Thread thread, String method) {
        return Arrays.stream(thread.getStackTrace())
                        .anyMatch(frame -> frame.getMethodName().equals(method))
                && thread.getState() == Thread.State.TIMED_WAITING;
    }

    private static int codeOf(Executable call) {
        return assertThrows(XAException.class, call).errorCode;
    }

    static Xid xid(int number) {
        return new PlainXid(7, new byte[] {(byte) number}, new byte[] {1});
    }

    private static String spell(Xid xid) {
        return xid.getFormatId()
                + Arrays.toString(xid.getGlobalTransactionId())
                + Arrays.toString(xid.getBranchQualifier());
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record PlainXid(int getFormatId, byte[] getGlobalTransactionId, byte[] getBranchQualifier) implements Xid {}

    /** An XA session on a connection of its own, which receives from "in" and sends to "out". */
    private final class Party {
        final XAConnection connection;
        final XASession session;
        final XAResource xa;
        private MessageConsumer consumer;

        Party() throws JMSException {
            connection = rig.factory().createXAConnection();
            session = connection.createXASession();
            xa = session.getXAResource();
            connection.start();
        }

        MessageConsumer consumer() throws JMSException {
            if (consumer == null) {
                consumer = session.createConsumer(session.createQueue("in"));
            }
            return consumer;
        }

        Message receive() throws JMSException {
            return consumer().receive(PATIENCE_MS);
        }

        void send(String text) throws JMSException {
            session.createProducer(session.createQueue("out")).send(session.createTextMessage(text));
        }

        void sendIn(Xid xid, String text) throws Exception {
            xa.start(xid, TMNOFLAGS);
            send(text);
            xa.end(xid, TMSUCCESS);
        }

        void forward(Xid xid) throws Exception {
            xa.start(xid, TMNOFLAGS);
            send(receive().getBody(String.class));
            xa.end(xid, TMSUCCESS);
        }

        List<String> prepared() throws XAException {
            return Arrays.stream(xa.recover(TMSTARTRSCAN | TMENDRSCAN))
                    .map(XaResourceTest::spell)
                    .toList();
        }
    }
}
