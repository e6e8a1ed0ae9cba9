#include "reply.h"

#include <stdlib.h>

#include "api/owned_result.h"
#include "core/limits.h"
#include "core/utf8.h"
#include "wire/frame.h"

tv_reply_kind tv_reply_open(tv_bytes payload, uint32_t tag, tv_bytes *body, tv_error *error) {
    uint32_t found;
    if (!tv_envelope_open(payload, &found, body, error))
        return TV_REPLY_GARBLED;
    if (found == tag)
        return TV_REPLY_ANSWER;
    if (found != tensorvet_v1_Response_error_tag) {
        tv_fail(error, TENSORVET_PROTOCOL, "the reply is of kind %u, expected %u", found, tag);
        return TV_REPLY_GARBLED;
    }
    tensorvet_v1_Error refusal;
    if (!tv_message_read(*body, tensorvet_v1_Error_fields, &refusal, error))
        return TV_REPLY_GARBLED;
    tv_fail(error, refusal.code ? (tensorvet_error_code)refusal.code : TENSORVET_PROTOCOL, "%s",
            refusal.message);
    return TV_REPLY_REFUSAL;
}

static size_t stated_or(uint64_t stated, size_t most) {
    return stated && stated < most ? (size_t)stated : most;
}

bool tv_reply_read_welcome(tv_bytes body, tv_request_limits *limits, tv_error *error) {
    tensorvet_v1_Welcome welcome;
    if (!tv_message_read(body, tensorvet_v1_Welcome_fields, &welcome, error))
        return false;
    if (welcome.protocol_version != TV_PROTOCOL_VERSION)
        return tv_fail(error, TENSORVET_PROTOCOL, "it speaks protocol %u, and this library %d",
                       welcome.protocol_version, TV_PROTOCOL_VERSION);
    *limits = (tv_request_limits){stated_or(welcome.limits.frame_bytes, TV_MAX_FRAME_BYTES),
                                  stated_or(welcome.limits.batch, TV_MAX_BATCH)};
    return true;
}

static tensorvet_result *read_result(tv_bytes encoded, tv_error *error) {
    tensorvet_result *result = tv_owned_result(encoded, error);
    if (!result && error->code == TENSORVET_MALFORMED)
        tv_fail(error, TENSORVET_PROTOCOL, "a result cannot be read: %s", error->message);
    if (!result || (result->verdict == TENSORVET_ERROR) == (result->error_code != TENSORVET_OK))
        return result;
    tensorvet_result_free(result);
    tv_fail(error, TENSORVET_PROTOCOL, "a result needs either a verdict or an error");
    return NULL;
}

static bool read_results(tv_bytes body, tensorvet_result **results, size_t count, size_t *done,
                         tv_error *error) {
    while (body.size) {
        uint32_t tag;
        tv_bytes encoded;
        if (!tv_field_take(&body, &tag, &encoded, error))
            return false;
        if (tag != tensorvet_v1_CheckResponse_results_tag)
            continue;
        if (*done == count)
            return tv_fail(error, TENSORVET_PROTOCOL, "more results than descriptions came back");
        results[*done] = read_result(encoded, error);
        if (!results[*done])
            return false;
        ++*done;
    }
    return *done == count ||
           tv_fail(error, TENSORVET_PROTOCOL, "%zu results came back, expected %zu", *done, count);
}

bool tv_reply_read_results(tv_bytes body, tensorvet_result **results, size_t count,
                           tv_error *error) {
    size_t done = 0;
    if (read_results(body, results, count, &done, error))
        return true;
    for (size_t i = 0; i < done; i++)
        tensorvet_result_free(results[i]);
    return false;
}

enum {
    MAX_METRICS = pb_arraysize(tensorvet_v1_Status, metrics),
    MAX_FAULTS = pb_arraysize(tensorvet_v1_Status, faults)
};

/* One allocation, whose strings stay in the decoded message. */
typedef struct {
    tensorvet_status status;
    tensorvet_v1_Status message;
    tensorvet_metric metrics[MAX_METRICS];
    const tensorvet_metric *metric_list[MAX_METRICS];
    const char *faults[MAX_FAULTS];
} owned_status;

/* Ends the text where it stops being UTF-8. */
static const char *utf8_part(char *text) {
    text[tv_utf8_prefix(text, strlen(text))] = '\0';
    return text;
}

tensorvet_status *tv_reply_read_status(tv_bytes body, tv_error *error) {
    owned_status *owned = malloc(sizeof *owned);
    if (!owned) {
        *error = tv_no_memory;
        return NULL;
    }
    tensorvet_v1_Status *message = &owned->message;
    if (!tv_message_read(body, tensorvet_v1_Status_fields, message, error)) {
        free(owned);
        return NULL;
    }
    for (size_t i = 0; i < message->metrics_count; i++) {
        tensorvet_v1_Metric *metric = &message->metrics[i];
        owned->metrics[i] = (tensorvet_metric){.name = utf8_part(metric->name),
                                               .help = utf8_part(metric->help),
                                               .type = (tensorvet_metric_type)metric->type,
                                               .label_name = utf8_part(metric->label_name),
                                               .label_value = utf8_part(metric->label_value),
                                               .value = metric->value};
        owned->metric_list[i] = &owned->metrics[i];
    }
    for (size_t i = 0; i < message->faults_count; i++)
        owned->faults[i] = utf8_part(message->faults[i]);
    owned->status = (tensorvet_status){.daemon_version = utf8_part(message->daemon_version),
                                       .database = utf8_part(message->database),
                                       .metrics = owned->metric_list,
                                       .metric_count = message->metrics_count,
                                       .faults = owned->faults,
                                       .fault_count = message->faults_count};
    memcpy(owned->status.rules_digest, message->rules_digest, TENSORVET_DIGEST_SIZE);
    return &owned->status;
}

void tensorvet_status_free(tensorvet_status *status) {
    free(status);
}
