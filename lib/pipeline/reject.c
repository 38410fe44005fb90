#include "lib/pipeline/reject.h"

#include "lib/base/text.h"
#include "lib/json/encode.h"
#include "lib/pipeline/lane.h"
#include "lib/pipeline/reject_file.h"

#include <inttypes.h>

/* If there is a file of rejects, the end of its line there follows it. */
struct notice {
    uint32_t zero;
    size_t length;
    gp_place place;
};

void gp_stop_early(gp_gen *g, uint64_t passed)
{
    gp_run_state *run = gp_run_of(g);
    gp_plan_step *step = gp_instance_of(g)->step;
    if (step->account) {
        step->account->stopped_early = true;
    }
    if (run->records_read > 0) {
        return;
    }
    step->plan->stopped_at = step;
    run->records_read = run->skipped_of_input + passed;
    for (const gp_instance *each = step->plan->instances; each; each = each->next) {
        run->records_read -= each->step > step ? each->rejected : 0;
    }
}

void gp_count_extra_records(const gp_plan *plan)
{
    for (const gp_instance *each = plan->instances; each; each = each->next) {
        if (!plan->stopped_at || each->step > plan->stopped_at) {
            plan->run->extra_records += each->extra_records;
        }
    }
}

static bool append_base64(gp_buffer *out, gp_value bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    bool appended = gp_buffer_put(out, '"');
    for (size_t at = 0; appended && at < bytes.length; at += 3) {
        size_t count = gp_min(bytes.length - at, 3);
        unsigned char three[3] = {0};
        memcpy(three, bytes.text + at, count);
        unsigned bits = (unsigned)three[0] << 16 | (unsigned)three[1] << 8 | three[2];
        char four[] = "====";
        for (size_t i = 0; i <= count; i++) {
            four[i] = digits[bits >> (18 - 6 * i) & 63];
        }
        appended = gp_buffer_append(out, four, 4);
    }
    return appended && gp_buffer_put(out, '"');
}

/* Always a string, so that the column has one type. */
static bool append_record(gp_buffer *out, const gp_record *record)
{
    gp_value source = record ? gp_source_of(record) : gp_null();
    if (source.kind != GP_NULL && gp_utf8_prefix(source.text, source.length) < source.length) {
        return gp_buffer_printf(out, ",\"record_base64\":") && append_base64(out, source);
    }
    gp_buffer json = {0};
    gp_json_keys keys = {0};
    bool appended = true;
    if (record && source.kind == GP_NULL) {
        appended = gp_append_json_record(&json, record, &keys, NULL);
        source = gp_bytes(json.data, json.length);
    }
    appended = appended && gp_buffer_printf(out, ",\"record\":") &&
               (record ? gp_append_json_string(out, source) : gp_append_json(out, source));
    gp_json_keys_free(&keys);
    gp_buffer_free(&json);
    return appended;
}

/* A path need not be UTF-8, and JSON must be. */
static bool append_file(gp_buffer *out, const char *path)
{
    gp_buffer visible = {0};
    gp_value file = path ? gp_string(path) : gp_null();
    bool appended = true;
    if (path && !gp_is_cell(file)) {
        appended = gp_append_visible(&visible, file.text, file.length);
        file = gp_span(GP_STRING, visible.data, visible.length);
    }
    appended = appended && gp_buffer_printf(out, "{\"file\":") && gp_append_json(out, file);
    gp_buffer_free(&visible);
    return appended;
}

static bool append_place(gp_buffer *out, gp_run_state *run, gp_place place)
{
    gp_cut_file *cut = gp_cut_file_at(&run->cut_files, place.file, place.line);
    gp_value line = place.line > 0 && !cut ? gp_int((int64_t)place.line) : gp_null();
    uint64_t offset;
    bool has_offset = cut && gp_locate_line(cut, place.line, true, &offset);
    return append_file(out, place.file) && gp_buffer_printf(out, ",\"line\":") &&
           gp_append_json(out, line) &&
           (!has_offset || gp_buffer_printf(out, ",\"byte\":%" PRIu64, offset)) &&
           gp_buffer_printf(out, ",\"stage\":") && gp_append_json(out, gp_string(place.stage));
}

static const gp_error *write_reject(gp_run_state *run, gp_place place, gp_value rest)
{
    gp_buffer line = {0};
    const gp_error *error =
        append_place(&line, run, place) && gp_buffer_append(&line, rest.text, rest.length)
            ? gp_write_reject(run->rejects, gp_bytes(line.data, line.length))
            : gp_error_no_memory();
    gp_buffer_free(&line);
    return error;
}

const char *gp_report_notice(gp_gen *g, const char *entry)
{
    gp_run_state *run = gp_run_of(g);
    struct notice notice;
    memcpy(&notice, entry, sizeof notice);
    run->skipped++;
    run->skipped_of_input++;
    gp_value rest = gp_bytes(entry + sizeof notice, notice.length);
    const gp_error *error = run->rejects ? write_reject(run, notice.place, rest) : NULL;
    return !error || gp_raise(g, error) ? rest.text + rest.length : NULL;
}

/* The error is NULL if there is no file of rejects. */
static bool append_notice(gp_buffer *out, gp_place place, const gp_record *record,
                          const gp_error *error)
{
    struct notice notice = {.place = place};
    const size_t start = out->length;
    bool appended = error != gp_error_no_memory() && gp_buffer_append(out, &notice, sizeof notice);
    if (appended && error) {
        appended = gp_buffer_printf(out, ",\"error\":") &&
                   gp_append_json_string(out, gp_string(gp_error_detail(error))) &&
                   append_record(out, record) && gp_buffer_printf(out, "}\n");
    }
    if (!appended) {
        out->length = start;
        return false;
    }
    notice.length = out->length - start - sizeof notice;
    memcpy(out->data + start, &notice, sizeof notice);
    return true;
}

static bool skip(gp_gen *g, gp_place place, const gp_record *record, const gp_error *error)
{
    gp_instance *instance = gp_instance_of(g);
    struct gp_lane *lane = instance->lane;
    gp_buffer own = {0};
    bool noted = append_notice(lane ? lane->notices : &own, place, record, error);
    if (!noted) {
        gp_fail_memory(g);
    } else if (!lane) {
        noted = gp_report_notice(g, own.data) != NULL;
    }
    gp_buffer_free(&own);
    gp_error_unref(error);
    return noted;
}

bool gp_reject(gp_gen *g, const gp_record *record, const char *format, ...)
{
    gp_instance *instance = gp_instance_of(g);
    gp_place place = {
        .file = record ? gp_record_file(record) : NULL,
        .line = record ? gp_record_line(record) : 0,
        .stage = instance ? instance->context.stage_name : NULL,
    };
    const bool skips = instance && instance->run->skips;
    const gp_error *error = NULL;
    if (!skips || instance->run->settings.rejects) {
        va_list arguments;
        va_start(arguments, format);
        error = gp_error_vnew(GP_ERECORD, place, format, arguments);
        va_end(arguments);
    }
    if (skips) {
        instance->rejected++;
        return skip(g, place, record, error);
    }
    if (instance && !instance->lane) {
        instance->run->met_bad_record = true;
    }
    return gp_raise(g, error);
}
