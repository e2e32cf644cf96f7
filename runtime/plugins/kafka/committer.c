#include "runtime/plugins/kafka/committer.h"

#include "runtime/plugins/kafka/transactions.h"

#include <stdlib.h>

// 64 MB, so that no parcel is too large for the timeout of a transaction.
enum { BLOCKS_PER_TRANSACTION = 256 };

typedef struct Committer {
    const RtEndpoint *endpoint;
    RtHost *host;
    RtKafkaProducer *producer; // NULL until it is needed.
    char transactional_id[RT_TRANSACTIONAL_ID_SIZE];
    bool has_recovered; // Parcels from here on are this run's own.
    bool is_in_transaction;
} Committer;

typedef struct Sending {
    Committer *committer;
    const RtKafkaParcel *parcel;
    int64_t sent_count; // The blocks that an earlier run has committed.
    int64_t seen_count;
    bool has_failed;
} Sending;

static void *open_committer(const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    Committer *committer = rt_allocate(sizeof *committer, error);
    if (committer) {
        *committer = (Committer){endpoint, host};
    }
    return committer;
}

static void close_committer(void *argument) {
    Committer *committer = argument;
    if (committer->is_in_transaction) {
        rt_kafka_abort(committer->producer);
    }
    rt_kafka_producer_close(committer->producer);
    free(committer);
}

// An inherited parcel keeps its id, though the table's may have been edited.
static bool use_id(Committer *committer, const RtKafkaParcel *parcel, RtError *error) {
    const char *id = parcel->transactional_id;
    if (!committer->producer || strcmp(committer->transactional_id, id) != 0) {
        rt_kafka_producer_close(committer->producer);
        committer->producer = rt_kafka_take_over(committer->endpoint, committer->host, id, error);
        memcpy(committer->transactional_id, id, RT_TRANSACTIONAL_ID_SIZE);
    }
    return committer->producer != NULL;
}

static bool open_parcel(const Committer *committer, RtCursor label, RtKafkaOutbox *outbox,
                        RtError *error) {
    RtKafkaParcel parcel = rt_kafka_parcel_take(&label);
    *outbox = rt_kafka_outbox_of(committer->endpoint, committer->host, &parcel);
    return !label.is_bad ||
           rt_endpoint_error(committer->endpoint, error, "its part of the checkpoint is malformed");
}

static bool secure(void *argument, RtCursor label, RtError *error) {
    RtKafkaOutbox outbox;
    return open_parcel(argument, label, &outbox, error) && rt_kafka_outbox_secure(&outbox, error);
}

// ---- Sending

static bool send_block(const Sending *sending, RtCursor *block, RtError *error) {
    Committer *committer = sending->committer;
    RtKafkaProducer *producer = committer->producer;
    if (!committer->is_in_transaction && !rt_kafka_begin(producer, error)) {
        return false;
    }
    committer->is_in_transaction = true;
    while (block->left > 0) {
        RtOutgoing message = rt_outgoing_take(block);
        if (!block->is_bad && !rt_kafka_producer_send(producer, &message, error)) {
            return false;
        }
    }
    const RtLogExtent *extent = &sending->parcel->extent;
    bool ends_transaction = sending->seen_count == extent->record_count ||
                            sending->seen_count % BLOCKS_PER_TRANSACTION == 0;
    if (block->is_bad || !ends_transaction) {
        return true;
    }
    RtReceipt receipt = {committer->endpoint->job_id, extent->id, sending->seen_count};
    committer->is_in_transaction =
        !rt_kafka_add_receipt(producer, sending->parcel, receipt, error) ||
        !rt_kafka_commit(producer, error);
    return !committer->is_in_transaction;
}

static bool visit_block(void *argument, RtCursor *block, RtError *error) {
    Sending *sending = argument;
    sending->has_failed =
        ++sending->seen_count > sending->sent_count && !send_block(sending, block, error);
    return !sending->has_failed;
}

// A parcel is removed once it has been sent, which still tells that when its receipt has expired.
static bool count_sent_blocks(const RtKafkaOutbox *outbox, int64_t *count, RtError *error) {
    const RtLogExtent *extent = &outbox->parcel.extent;
    RtReceipt receipt;
    if (!rt_kafka_read_receipt(outbox, &receipt, error)) {
        return false;
    }
    if (receipt.job_id == outbox->endpoint->job_id) {
        *count = receipt.parcel_id > extent->id    ? extent->record_count
                 : receipt.parcel_id == extent->id ? receipt.block_count
                                                   : 0;
    } else if (rt_kafka_outbox_lacks_parcel(outbox)) {
        *count = extent->record_count;
        rt_endpoint_warn(outbox->endpoint, outbox->host,
                         "group '%s' has no receipt for the last checkpoint's "
                         "messages; as they have left '%s', they are taken to have been sent",
                         outbox->parcel.transactional_id, outbox->folder.text);
    }
    return true;
}

static bool commit(void *argument, RtCursor label, RtError *error) {
    Committer *committer = argument;
    RtKafkaOutbox outbox;
    Sending sending = {committer, &outbox.parcel};
    if (!open_parcel(committer, label, &outbox, error) ||
        !use_id(committer, &outbox.parcel, error) ||
        (!committer->has_recovered && !count_sent_blocks(&outbox, &sending.sent_count, error))) {
        return false;
    }
    if (sending.sent_count < outbox.parcel.extent.record_count &&
        !rt_kafka_outbox_read(&outbox, &(RtLogVisitor){visit_block, &sending}, error)) {
        return !sending.has_failed &&
               rt_error(error, "the checkpoint in '%s' %s", committer->endpoint->checkpoint_folder,
                        error->message);
    }
    return rt_kafka_outbox_remove_parcel(&outbox, error);
}

static bool discard(void *argument, RtError *error) {
    Committer *committer = argument;
    committer->has_recovered = true;
    if (!rt_kafka_is_exactly_once(committer->endpoint)) {
        return true;
    }
    RtKafkaParcel own = {0};
    if (!rt_kafka_name_transactions(committer->endpoint, own.transactional_id, error)) {
        return false;
    }
    RtKafkaOutbox outbox = rt_kafka_outbox_of(committer->endpoint, committer->host, &own);
    return use_id(committer, &own, error) && rt_kafka_outbox_clear(&outbox, error);
}

const RtCommitterType rt_kafka_committer = {.open = open_committer,
                                            .secure = secure,
                                            .commit = commit,
                                            .discard = discard,
                                            .close = close_committer};
