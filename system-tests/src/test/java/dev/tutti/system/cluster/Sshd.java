package dev.tutti.system.cluster;

import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import java.nio.file.Path;

/** OpenSSH on a cluster, with keys of its own: plain {@code ssh b} then works from each host to each. */
public final class Sshd {
    private Sshd() {}

    public static void start(Cluster cluster) {
        Path folder = cluster.folder();
        Command.of("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder.resolve("key"))
                .run()
                .succeeded();
        cluster.write("sshd_config", """
                HostKey "%1$s/key"
                AuthorizedKeysFile "%1$s/key.pub"
                SetEnv "HOME=%1$s" "TMPDIR=%1$s/tmp" "TUTTI_CACHE=%2$s"
                KexAlgorithms curve25519-sha256
                PasswordAuthentication no
                PermitUserRC no
                StrictModes no
                PidFile none
                """.formatted(folder, Checkout.startupCache()));
        cluster.write("ssh_config", """
                IdentityFile "%1$s/key"
                IdentitiesOnly yes
                IdentityAgent none
                UserKnownHostsFile "%1$s/known_hosts"
                """.formatted(folder));
        // The mounts are the host's own, and hide the machine's settings from it.
        cluster.hosts().forEach(host -> host.shell("""
                echo "* $(cat key.pub)" >known_hosts
                mount --bind ssh_config /etc/ssh/ssh_config
                if [ -d ~root/.ssh ]; then mount -t tmpfs tmpfs ~root/.ssh; fi
                mount -t tmpfs tmpfs /run
                mkdir /run/sshd
                $(command -v sshd) -f "$PWD/sshd_config" -E "$PWD/sshd.log"
                until ss -Hltn | grep -q ':22 '; do sleep 0.02; done
                """));
    }
}
