package io.waybill.narayana;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.arjuna.ats.arjuna.common.CoreEnvironmentBean;
import com.arjuna.ats.arjuna.common.CoreEnvironmentBeanException;
import com.arjuna.ats.arjuna.common.ObjectStoreEnvironmentBean;
import com.arjuna.ats.arjuna.common.arjPropertyManager;
import com.arjuna.ats.arjuna.coordinator.TxControl;
import com.arjuna.ats.internal.arjuna.objectstore.ShadowNoFileLockStore;
import com.arjuna.ats.internal.arjuna.utils.UuidProcessId;
import com.arjuna.ats.jta.common.JTAEnvironmentBean;
import com.arjuna.ats.jta.common.jtaPropertyManager;
import com.arjuna.common.internal.util.propertyservice.BeanPopulator;
import io.waybill.error.Text;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Replaces those of Narayana's defaults under which recovery is unsafe.
 *
 * <p>Recovery rolls back any prepared branch that bears its node identifier and is not in its log. So an identifier
 * belongs to exactly one log, and in place of the {@code 1} that all installations share, a random one is kept there.
 */
final class NarayanaDefaults {
    private static final String SHARED_NODE = "1";
    private static final String NODE_FILE = "waybill-node-identifier";

    /** Held until the JVM ends, as Narayana's log is. */
    private static @Nullable FileChannel lockedNodeFile;

    private static @Nullable String claimedNode;

    private NarayanaDefaults() {}

    static synchronized void apply() {
        CoreEnvironmentBean core = arjPropertyManager.getCoreEnvironmentBean();
        JTAEnvironmentBean jta = jtaPropertyManager.getJTAEnvironmentBean();
        ObjectStoreEnvironmentBean store = arjPropertyManager.getObjectStoreEnvironmentBean();
        if (jta.getXAResourceRecordWrappingPlugin() == null) {
            jta.setXAResourceRecordWrappingPlugin(new ResourceNames());
        }
        if (lockedNodeFile == null && ShadowNoFileLockStore.class.getName().equals(store.getObjectStoreType())) {
            takeOver(Path.of(store.getObjectStoreDir()).toAbsolutePath(), core);
        }
        // Not only at first: each Spring context in a JVM puts the shared identifier back.
        if (claimedNode != null && hasSharedNode(core)) {
            identify(core, claimedNode);
        }
        if (hasSharedNode(core)) {
            throw new IllegalStateException("Narayana's node identifier is the default, with which two applications"
                    + " roll back each other's transactions. Set CoreEnvironmentBean.nodeIdentifier to a name that"
                    + " is unique to this instance and survives a restart.");
        }
        Set<String> recovered = new LinkedHashSet<>(jta.getXaRecoveryNodes());
        recovered.remove(SHARED_NODE);
        recovered.add(core.getNodeIdentifier());
        jta.setXaRecoveryNodes(List.copyOf(recovered));
    }

    private static boolean hasSharedNode(CoreEnvironmentBean core) {
        return core.getNodeIdentifier() == null || core.getNodeIdentifier().equals(SHARED_NODE);
    }

    private static void takeOver(Path log, CoreEnvironmentBean core) {
        try {
            claimedNode = claimNode(log);
        } catch (IOException failure) {
            throw new IllegalStateException(
                    "Narayana's log in " + Text.quote(log.toString()) + " cannot be used (" + failure
                            + "). Set ObjectStoreEnvironmentBean.objectStoreDir to a directory of this instance's own.",
                    failure);
        }
        keepStateStoreWith(log);
        // Narayana opens two sockets for the sake of other processes that share its log. The lock admits none.
        arjPropertyManager.getCoordinatorEnvironmentBean().setTransactionStatusManagerEnable(false);
        core.setProcessImplementation(new UuidProcessId());
        if (!hasSharedNode(core)) {
            identify(core, core.getNodeIdentifier());
        }
    }

    private static void identify(CoreEnvironmentBean core, String node) {
        try {
            core.setNodeIdentifier(node);
        } catch (CoreEnvironmentBeanException tooLong) {
            throw new IllegalStateException("Narayana refuses the node identifier " + Text.quote(node) + ".", tooLong);
        }
        TxControl.setXANodeName(node);
    }

    /** Recovery opens this second store, and would create it in the working directory, which may be read-only. */
    private static void keepStateStoreWith(Path log) {
        ObjectStoreEnvironmentBean state =
                BeanPopulator.getNamedInstance(ObjectStoreEnvironmentBean.class, "stateStore");
        String unchosen = new ObjectStoreEnvironmentBean().getObjectStoreDir();
        if (state.getObjectStoreDir().equals(unchosen) && Files.notExists(Path.of(unchosen))) {
            state.setObjectStoreDir(log.toString());
        }
    }

    private static String claimNode(Path log) throws IOException {
        FileChannel file = FileChannel.open(Files.createDirectories(log).resolve(NODE_FILE), CREATE, READ, WRITE);
        try {
            if (file.tryLock() == null) {
                throw new IOException("another process is using it");
            }
            ByteBuffer stored = ByteBuffer.allocate(TxControl.NODE_NAME_SIZE);
            file.read(stored, 0);
            String node =
                    StandardCharsets.UTF_8.decode(stored.flip()).toString().trim();
            if (node.isEmpty()) {
                node = "waybill-" + HexFormat.of().toHexDigits(new SecureRandom().nextLong());
                file.truncate(0).write(StandardCharsets.UTF_8.encode(node), 0);
                file.force(true);
            }
            lockedNodeFile = file;
            return node;
        } catch (OverlappingFileLockException held) {
            throw new IOException("another application in this JVM is using it", held);
        } catch (IOException failure) {
            file.close();
            throw failure;
        }
    }
}
