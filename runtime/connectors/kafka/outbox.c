#include "runtime/connectors/kafka/outbox.h"

#include "runtime/checkpoint/store.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/param.h>
#include <unistd.h>
#include <xxhash.h>

enum { BLOCK_BYTES = 256 << 10, LARGE_PARCEL_BYTES = 256 << 20 };

static void put_parcel(RtOutBuffer *label, const RtKafkaParcel *parcel) {
    rt_put_text(label, parcel->transactional_id);
    rt_put_text(label, parcel->first_topic);
    rt_put_number(label, parcel->extent.id);
    rt_put_number(label, parcel->extent.size);
    rt_put_number(label, (int64_t)parcel->extent.checksum);
    rt_put_number(label, parcel->extent.record_count);
}

RtKafkaParcel rt_kafka_parcel_take(RtCursor *label) {
    RtKafkaParcel parcel;
    rt_take_text(label, parcel.transactional_id, sizeof parcel.transactional_id);
    rt_take_text(label, parcel.first_topic, sizeof parcel.first_topic);
    parcel.extent.id = rt_take_number(label);
    parcel.extent.size = rt_take_number(label);
    parcel.extent.checksum = (uint64_t)rt_take_number(label);
    parcel.extent.record_count = rt_take_number(label);
    return parcel;
}

RtKafkaOutbox rt_kafka_outbox_of(const RtEndpoint *endpoint, RtHost *host,
                                 const RtKafkaParcel *parcel) {
    RtKafkaOutbox outbox = {endpoint, host, .parcel = *parcel, .file.descriptor = -1};
    const char *id = parcel->transactional_id;
    rt_path_format(&outbox.folder, "%s/outbox-%016" PRIx64, endpoint->checkpoint_folder,
                   XXH3_64bits(id, strlen(id)));
    return outbox;
}

void rt_kafka_outbox_destroy(RtKafkaOutbox *outbox) {
    if (outbox->host) {
        rt_log_close(&outbox->file);
    }
    rt_out_destroy(&outbox->block);
}

// The folder is locked while a parcel is being sent. The lock only paces the sink, so nothing is
// lost if it cannot be had.
static int lock(const RtKafkaOutbox *outbox) {
    int descriptor = outbox->host->open(outbox->host, outbox->folder.text, O_RDONLY | O_CLOEXEC, 0);
    if (descriptor >= 0) {
        flock(descriptor, LOCK_EX);
    }
    return descriptor;
}

static void unlock(const RtKafkaOutbox *outbox, int descriptor) {
    if (descriptor >= 0) {
        outbox->host->close(outbox->host, descriptor);
    }
}

// ---- The sink's side

// Ids follow the clock, so that they still rise in a job that went back to a copy of its folder.
static bool begin_parcel(RtKafkaOutbox *outbox, StdBytes topic, RtError *error) {
    RtKafkaParcel *parcel = &outbox->parcel;
    int64_t now_ms = outbox->host->now_ms(outbox->host);
    outbox->last_id = MAX(outbox->last_id + 1, now_ms);
    parcel->extent = (RtLogExtent){.id = outbox->last_id};
    snprintf(parcel->first_topic, sizeof parcel->first_topic, "%.*s", topic.length, topic.data);
    return rt_log_open(&outbox->file, outbox->host, outbox->folder.text, &parcel->extent) ||
           rt_store_fail(outbox->file.path.text, error);
}

static bool write_block(RtKafkaOutbox *outbox, RtError *error) {
    RtLogExtent *extent = &outbox->parcel.extent;
    if (outbox->block.is_exhausted) {
        return rt_out_of_memory(error);
    }
    if (extent->size >= LARGE_PARCEL_BYTES) {
        unlock(outbox, lock(outbox));
    }
    bool is_written = rt_log_append(&outbox->file, extent, &outbox->block);
    extent->record_count++;
    outbox->block.size = 0;
    return is_written || rt_store_fail(outbox->file.path.text, error);
}

bool rt_kafka_outbox_add(RtKafkaOutbox *outbox, const RtOutgoing *message, RtError *error) {
    if ((outbox->file.descriptor < 0 && !begin_parcel(outbox, message->topic, error)) ||
        (outbox->block.size >= BLOCK_BYTES && !write_block(outbox, error))) {
        return false;
    }
    rt_outgoing_put(&outbox->block, message);
    return true;
}

bool rt_kafka_outbox_seal(RtKafkaOutbox *outbox, RtOutBuffer *label, RtError *error) {
    if (outbox->file.descriptor < 0) {
        return true;
    }
    if (!write_block(outbox, error)) {
        return false;
    }
    rt_log_close(&outbox->file);
    put_parcel(label, &outbox->parcel);
    return true;
}

// ---- The committer's side

static RtPath parcel_path(const RtKafkaOutbox *outbox) {
    RtPath path;
    rt_path_format(&path, "%s/" RT_LOG_PREFIX "%" PRId64, outbox->folder.text,
                   outbox->parcel.extent.id);
    return path;
}

static bool sync_path(const RtKafkaOutbox *outbox, const char *path, RtError *error) {
    return rt_path_sync(outbox->host, path) || rt_store_fail(path, error);
}

bool rt_kafka_outbox_secure(const RtKafkaOutbox *outbox, RtError *error) {
    RtPath path = parcel_path(outbox);
    return sync_path(outbox, path.text, error) && sync_path(outbox, outbox->folder.text, error);
}

bool rt_kafka_outbox_lacks_parcel(const RtKafkaOutbox *outbox) {
    RtPath path = parcel_path(outbox);
    return access(path.text, F_OK) < 0 && errno == ENOENT;
}

bool rt_kafka_outbox_read(const RtKafkaOutbox *outbox, RtLogVisitor *visitor, RtError *error) {
    int descriptor = lock(outbox);
    bool is_read =
        rt_log_read(outbox->host, outbox->folder.text, &outbox->parcel.extent, visitor, error);
    unlock(outbox, descriptor);
    return is_read;
}

bool rt_kafka_outbox_remove_parcel(const RtKafkaOutbox *outbox, RtError *error) {
    RtPath path = parcel_path(outbox);
    return unlink(path.text) == 0 || errno == ENOENT || rt_store_fail(path.text, error);
}

static bool remove_file(void *argument, const char *path, const struct stat *status) {
    (void)argument;
    (void)status;
    return unlink(path) == 0;
}

bool rt_kafka_outbox_clear(const RtKafkaOutbox *outbox, RtError *error) {
    RtWalk walk = {outbox->folder, .visit = remove_file};
    if (!rt_folder_create(outbox->folder.text) || !rt_folder_walk(&walk)) {
        return rt_store_fail(walk.path.text, error);
    }
    return sync_path(outbox, outbox->endpoint->checkpoint_folder, error);
}
