// Runs the jars of `stc compile --target flink` through their own Main, all on one small cluster.
// It prints a port of the loopback address. A client sends a line "PARALLELISM JAR", and reads the
// failure, which is empty if there is none. It ends when its standard input does.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.util.ExceptionUtils;

public class JarRunner extends StreamExecutionEnvironment {
    private static final int SLOT_COUNT = 48;

    private final MiniCluster cluster;
    private final URLClassLoader loader;

    private JarRunner(MiniCluster cluster, Configuration settings, URLClassLoader loader) {
        super(settings, loader);
        this.cluster = cluster;
        this.loader = loader;
    }

    public static void main(String[] arguments) throws Exception {
        URLConnection.setDefaultUseCaches("jar", false); // Or one loader closes another's file.
        MiniCluster cluster = startCluster();
        initializeContextEnvironment(settings -> {
            Configuration attached = new Configuration(settings);
            attached.setString("execution.attached", "true");
            return new JarRunner(cluster, attached,
                                 (URLClassLoader)Thread.currentThread().getContextClassLoader());
        });
        ServerSocket server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
        System.out.println(server.getLocalPort());
        new Thread(() -> serve(server)).start();
        System.in.readAllBytes();
        Runtime.getRuntime().halt(0);
    }

    private static MiniCluster startCluster() throws Exception {
        Configuration settings = Configuration.fromMap(Map.of(
            "taskmanager.memory.managed.size", "12 gb", // It is only counted, never allocated.
            "taskmanager.memory.network.min", "256 mb", "taskmanager.memory.network.max", "256 mb",
            "heartbeat.timeout", "10 min", "pekko.ask.timeout", "10 min", "rest.bind-port", "0",
            "jobstore.max-capacity", "16"));
        for (String key :
             List.of("jobmanager.bind-host", "jobmanager.rpc.address", "rest.address",
                     "rest.bind-address", "taskmanager.bind-host", "taskmanager.host")) {
            settings.setString(key, "127.0.0.1");
        }
        MiniCluster cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                                                  .setConfiguration(settings)
                                                  .setNumSlotsPerTaskManager(SLOT_COUNT)
                                                  .build());
        cluster.start();
        return cluster;
    }

    private static void serve(ServerSocket server) {
        try {
            while (true) {
                Socket client = server.accept();
                new Thread(() -> answer(client)).start();
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static void answer(Socket client) {
        try (client) {
            String[] words = new BufferedReader(new InputStreamReader(client.getInputStream(),
                                                                      StandardCharsets.UTF_8))
                                 .readLine()
                                 .split(" ", 2);
            client.getOutputStream().write(
                run(words[0], Path.of(words[1])).getBytes(StandardCharsets.UTF_8));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static String run(String parallelism, Path jar) {
        String[] flags = {"-Dparallelism.default=" + parallelism, "-Drestart-strategy.type=none"};
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
            Thread.currentThread().setContextClassLoader(loader);
            loader.loadClass("stc.flink.Main")
                .getMethod("main", String[].class)
                .invoke(null, (Object)flags);
            return "";
        } catch (Exception failure) {
            return ExceptionUtils.stringifyException(failure);
        }
    }

    @Override
    public JobClient executeAsync(StreamGraph graph) throws Exception {
        JobGraph job = graph.getJobGraph(loader, null);
        job.setClasspaths(List.of(loader.getURLs()));
        cluster.submitJob(job).get();
        return new MiniClusterJobClient(job.getJobID(), cluster, loader,
                                        MiniClusterJobClient.JobFinalizationBehavior.NOTHING);
    }
}
