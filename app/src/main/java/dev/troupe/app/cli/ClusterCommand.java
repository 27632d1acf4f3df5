package dev.troupe.app.cli;

import dev.troupe.cluster.membership.Certificates;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

final class ClusterCommand implements Command {
    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Make the certificates with which machines join one cluster.")
                .argument("ACTION", "1", "init.")
                .argument("DIR", "1", "A new folder for them, outside any repository.")
                .examples("cluster init ~/.config/troupe/cluster");
    }

    @Override
    public int run(Invocation invocation) throws IOException, InterruptedException {
        if (!invocation.argument(0, "").equals("init")) {
            throw new UserError("cluster has no action '" + Text.line(invocation.argument(0, ""), 40)
                    + "'. Use: troupe cluster init DIR");
        }
        String typed = invocation.argument(1, "");
        Path folder = invocation.path(typed).normalize();
        List<String> files =
                Certificates.create(folder).stream().map(Path::toString).toList();
        invocation.print(
                Json.object().put("folder", folder.toString()).putPOJO("files", files),
                "Made a cluster's certificates in " + folder + ".");
        String cluster = "--cluster " + Invocation.quoted(typed);
        invocation
                .err()
                .line(
                        "Whoever has that folder can run commands on every node. Copy it to each machine as you would a key. Then:\n"
                                + "  troupe node " + cluster + " --listen HOST1:7355\n"
                                + "  troupe node " + cluster + " --listen HOST2:7355 --join HOST1:7355\n"
                                + "  troupe run --plan plan.yaml " + cluster + " --join HOST1:7355");
        return ExitCode.OK;
    }
}
