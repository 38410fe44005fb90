/* The layout: a header; the names, in an open stream; the source text, if kept; the cells, each
 * followed by a delimiter; the kinds, unless every cell is raw; and where each cell ends. Raw cells
 * stay as they were read, so packing and writing a row are each little more than one copy. */
#include "lib/record/packed.h"

enum {
    HAS_NAMES = 1,
    HAS_SOURCE = 2,
    HAS_KINDS = 4,
    HAS_ESCAPES = 8,
    FROM_HEADER = 16,
    IS_TIDY = 32
};

/* It lies at any alignment. */
struct __attribute__((packed, may_alias)) header {
    uint32_t size;
    uint8_t flags;
    uint8_t end_size;
    char delimiter;
    char quote;
    uint64_t line;
    const char *file; /* the run keeps it */
};

static void forget_shape(void *packer)
{
    gp_schema_hold(&((gp_packer *)packer)->last_shape, NULL);
}

bool gp_keep_packer(gp_gen *g, gp_packer *packer)
{
    packer->keeps_source = g->context && g->context->keeps_sources;
    return gp_keep_buffer(g, &packer->ends) && gp_keep_buffer(g, &packer->kinds) &&
           gp_defer(g, forget_shape, packer);
}

static void free_shapes(void *shapes)
{
    gp_shapes_free(shapes);
}

bool gp_keep_unpacker(gp_gen *g, gp_unpacker *unpacker, const gp_schema *schema)
{
    unpacker->record.schema = schema;
    return gp_keep_buffer(g, &unpacker->bounds) && gp_keep_buffer(g, &unpacker->scratch) &&
           gp_defer(g, free_shapes, &unpacker->shapes);
}

static bool append_counted(gp_buffer *out, gp_value text)
{
    return gp_buffer_append(out, &text.length, sizeof text.length) &&
           gp_buffer_append(out, text.text, text.length);
}

static gp_value take_counted(const char **at)
{
    gp_value text = gp_span(GP_TEXT, *at + sizeof(uint32_t), gp_packed_size(*at));
    *at = text.text + text.length;
    return text;
}

static bool append_value(gp_buffer *out, gp_value value)
{
    if (gp_has_text(value)) {
        return gp_buffer_append(out, value.text, value.length);
    }
    return value.kind == GP_NULL || (gp_buffer_append(out, &value.length, sizeof value.length) &&
                                     gp_buffer_append(out, &value.integer, sizeof value.integer));
}

GP_HOT_INLINE void describe_row(struct header *header, const gp_row *row, bool is_whole)
{
    header->delimiter = row->delimiter;
    header->quote = row->quote;
    header->flags |= (row->scratch ? HAS_ESCAPES : 0) | (row->is_tidy && is_whole ? IS_TIDY : 0);
}

GP_HOT_INLINE bool append_cells(gp_packer *packer, const gp_record *record, struct header *header,
                                gp_buffer *out)
{
    size_t width = record->schema->width;
    size_t text_start = out->length;
    uint32_t *ends = (uint32_t *)(void *)packer->ends.data;
    for (size_t column = 0; column < width;) {
        gp_stretch stretch = gp_stretch_at(record, column);
        if (stretch.row) {
            const uint32_t *bounds = stretch.row->bounds + stretch.first;
            uint32_t moved_by = (uint32_t)(out->length - text_start) - (bounds[0] + 1);
            for (size_t i = 0; i < stretch.count; i++) {
                ends[column + i] = bounds[i + 1] + moved_by;
            }
            describe_row(header, stretch.row, stretch.count == width);
            stretch.value = gp_row_span(stretch.row, stretch.first, stretch.count);
        } else {
            if (!(header->flags & HAS_KINDS)) {
                memset(packer->kinds.data, GP_RAW_CELL, width);
                header->flags |= HAS_KINDS;
            }
            packer->kinds.data[column] = (char)stretch.value.kind;
        }
        if (!append_value(out, stretch.value) || !gp_buffer_put(out, header->delimiter)) {
            return false;
        }
        column += stretch.count;
        ends[column - 1] = (uint32_t)(out->length - text_start - 1);
    }
    return true;
}

/* Ends take one, two or four bytes each, whichever holds the last. They are stored less `base`. */
GP_HOT_INLINE bool append_ends(const uint32_t *restrict ends, size_t width, uint32_t base,
                               struct header *header, gp_buffer *out)
{
    uint32_t last = width > 0 ? ends[width - 1] - base : 0;
    header->end_size = last <= UINT8_MAX ? 1 : (last <= UINT16_MAX ? 2 : 4);
    if (!gp_buffer_reserve(out, width * header->end_size)) {
        return false;
    }
    unsigned char *restrict narrow = (unsigned char *)gp_buffer_end(out);
    out->length += width * header->end_size;
    if (header->end_size == 1) {
        for (size_t i = 0; i < width; i++) {
            narrow[i] = (unsigned char)(ends[i] - base);
        }
    } else if (header->end_size == 2) {
        for (size_t i = 0; i < width; i++) {
            memcpy(narrow + 2 * i, &(uint16_t){(uint16_t)(ends[i] - base)}, 2);
        }
    } else {
        for (size_t i = 0; i < width; i++) {
            memcpy(narrow + 4 * i, &(uint32_t){ends[i] - base}, 4);
        }
    }
    return true;
}

/* A row of raw cells has its text and its ends ready. */
GP_HOT_INLINE bool append_row(const gp_row *row, size_t width, struct header *header,
                              gp_buffer *out)
{
    const gp_value text = gp_row_span(row, 0, width);
    describe_row(header, row, true);
    return gp_buffer_append(out, text.text, text.length) && gp_buffer_put(out, row->delimiter) &&
           append_ends(row->bounds + 1, width, row->bounds[0] + 1, header, out);
}

GP_HOT_INLINE bool append_any_record(gp_packer *packer, const gp_record *record,
                                     struct header *header, gp_buffer *out)
{
    const size_t width = record->schema->width;
    return gp_buffer_reserve(&packer->ends, width * sizeof(uint32_t)) &&
           gp_buffer_reserve(&packer->kinds, width) && append_cells(packer, record, header, out) &&
           (!(header->flags & HAS_KINDS) || gp_buffer_append(out, packer->kinds.data, width)) &&
           append_ends((const uint32_t *)(void *)packer->ends.data, width, 0, header, out);
}

GP_HOT_INLINE bool append_body(gp_packer *packer, const gp_record *record, struct header *header,
                               gp_buffer *out)
{
    const gp_schema *schema = record->schema;
    gp_value source = packer->keeps_source ? gp_source_of(record) : gp_null();
    header->flags = source.kind != GP_NULL ? HAS_SOURCE : 0;
    if (schema->open && schema != packer->last_shape) {
        header->flags |= HAS_NAMES | (schema->from_header ? FROM_HEADER : 0);
    }
    const bool is_raw = record->form == GP_FORM_ROW && !record->row.kinds && schema->width > 0;
    return (!(header->flags & HAS_NAMES) || append_counted(out, schema->listing)) &&
           (!(header->flags & HAS_SOURCE) || append_counted(out, source)) &&
           (is_raw ? append_row(&record->row, schema->width, header, out)
                   : append_any_record(packer, record, header, out));
}

bool gp_pack(gp_packer *packer, const gp_record *record, gp_buffer *out)
{
    const gp_record *origin = gp_origin_of(record);
    struct header header = {.line = origin->line, .file = origin->file};
    size_t start = out->length;
    if (!gp_buffer_reserve(out, sizeof header)) {
        return false;
    }
    out->length += sizeof header;
    if (!append_body(packer, record, &header, out) || out->length - start > UINT32_MAX) {
        out->length = start;
        return false;
    }
    header.size = (uint32_t)(out->length - start);
    *(struct header *)(out->data + start) = header;
    return true;
}

void gp_start_batch(gp_packer *packer)
{
    forget_shape(packer);
}

bool gp_pack_in_batch(gp_packer *packer, const gp_record *record, gp_buffer *out)
{
    if (out->length == 0) {
        gp_start_batch(packer);
    }
    bool packed = gp_pack(packer, record, out);
    if (record->schema->open && record->schema != packer->last_shape) {
        gp_schema_hold(&packer->last_shape, record->schema);
    }
    return packed;
}

bool gp_packed_has_names(const char *packed)
{
    return packed[offsetof(struct header, flags)] & HAS_NAMES;
}

static void widen_ends(uint32_t *restrict ends, const unsigned char *restrict narrow, size_t width,
                       size_t end_size)
{
    if (end_size == 1) {
        for (size_t i = 0; i < width; i++) {
            ends[i] = narrow[i];
        }
    } else if (end_size == 2) {
        for (size_t i = 0; i < width; i++) {
            uint16_t end;
            memcpy(&end, narrow + 2 * i, sizeof end);
            ends[i] = end;
        }
    } else {
        memcpy(ends, narrow, 4 * width);
    }
}

const gp_record *gp_unpack(gp_unpacker *unpacker, const char *packed)
{
    struct header header;
    memcpy(&header, packed, sizeof header);
    const char *at = packed + sizeof header;
    gp_record *record = &unpacker->record;
    if (header.flags & HAS_NAMES) {
        gp_value listing = take_counted(&at);
        record->schema = gp_shape_of(&unpacker->shapes, listing.text, listing.length,
                                     header.flags & FROM_HEADER);
    }
    if (!record->schema) {
        return NULL;
    }
    size_t width = record->schema->width;
    bool has_escapes = header.flags & HAS_ESCAPES;
    if (!gp_buffer_reserve(&unpacker->bounds, (width + 1) * sizeof(uint32_t)) ||
        (has_escapes && !gp_buffer_reserve(&unpacker->scratch, header.size))) {
        return NULL;
    }
    const uint8_t *narrow = (const uint8_t *)packed + header.size - width * header.end_size;
    uint32_t *bounds = (uint32_t *)(void *)unpacker->bounds.data;
    bounds[0] = UINT32_MAX;
    widen_ends(bounds + 1, narrow, width, header.end_size);
    record->source = header.flags & HAS_SOURCE ? take_counted(&at) : gp_null();
    record->file = header.file;
    record->line = header.line;
    record->form = GP_FORM_ROW;
    record->row = (gp_row){
        .text = at,
        .bounds = bounds,
        .kinds = header.flags & HAS_KINDS ? narrow - width : NULL,
        .scratch = has_escapes ? unpacker->scratch.data : NULL,
        .delimiter = header.delimiter,
        .quote = header.quote,
        .is_tidy = header.flags & IS_TIDY,
    };
    return record;
}
