#include "lib/pipeline/reject.h"

#include "lib/pipeline/section.h"

struct notice {
    uint32_t zero;
    const char *file;
    uint64_t line;
};

const char *gp_report_notice(gp_gen *g, const char *entry)
{
    gp_run_state *run = gp_run_of(g);
    struct notice notice;
    memcpy(&notice, entry, sizeof notice);
    run->skipped++;
    run->skipped_sources += notice.line == 0 || notice.line != run->last_skipped_line ||
                            notice.file != run->last_skipped_file;
    run->last_skipped_file = notice.file;
    run->last_skipped_line = notice.line;
    return entry + sizeof notice;
}

static bool skip(gp_gen *g, gp_place place)
{
    struct notice notice = {.file = place.file, .line = place.line};
    struct gp_lane *lane = gp_instance_of(g)->lane;
    if (lane) {
        return gp_buffer_append(gp_lane_notices(lane), &notice, sizeof notice) || gp_fail_memory(g);
    }
    return gp_report_notice(g, (const char *)&notice);
}

bool gp_reject(gp_gen *g, const gp_record *record, const char *format, ...)
{
    gp_instance *instance = gp_instance_of(g);
    gp_place place = {
        .file = record ? gp_record_file(record) : NULL,
        .line = record ? gp_record_line(record) : 0,
        .stage = instance ? instance->context.stage_name : NULL,
    };
    if (instance && instance->run->skips) {
        instance->rejected++;
        return skip(g, place);
    }
    if (instance && !instance->lane) {
        instance->run->met_bad_record = true;
    }
    va_list arguments;
    va_start(arguments, format);
    const gp_error *error = gp_error_vnew(GP_ERECORD, place, format, arguments);
    va_end(arguments);
    return gp_raise(g, error);
}
