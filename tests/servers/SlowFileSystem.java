// A plug-in of Flink's, as that for S3 is, whose slow:// paths are the local ones. While a file has
// a neighbour named "_slow", each block of it after the first takes a second to read.

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.TimeUnit;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.FileSystemFactory;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.local.LocalDataInputStream;
import org.apache.flink.core.fs.local.LocalFileSystem;

public class SlowFileSystem extends LocalFileSystem implements FileSystemFactory {
    private static final int BLOCK_BYTES = 256 << 10;

    @Override
    public String getScheme() {
        return "slow";
    }

    @Override
    public FileSystem create(URI uri) {
        return this;
    }

    @Override
    public URI getUri() {
        return URI.create("slow:///");
    }

    @Override
    public FSDataInputStream open(Path path) throws IOException {
        File file = pathToFile(path);
        return new LocalDataInputStream(file) {
            @Override
            public int read(byte[] bytes, int start, int length) throws IOException {
                if (getPos() > 0 && getPos() % BLOCK_BYTES == 0 &&
                    new File(file.getParentFile(), "_slow").exists()) {
                    try {
                        TimeUnit.SECONDS.sleep(1);
                    } catch (InterruptedException cancelled) {
                        throw new IOException(cancelled);
                    }
                }
                return super.read(bytes, start, length);
            }
        };
    }
}
