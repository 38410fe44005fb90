/* Stages. One is a generator and a constant descriptor, from which come the parsing of its
 * arguments, its help and its place in a plan. Built-in stages are written this way too. */
#ifndef GENPIPE_STAGE_H
#define GENPIPE_STAGE_H

#include "record.h"
#include "stackless.h"

GP_DECLARATIONS_BEGIN

/* What passes between stages, in the order in which it does. */
typedef enum gp_flow {
    GP_FLOW_START = -3,
    GP_FLOW_FILES = -2,   /* a stream for each input, as it is stored */
    GP_FLOW_STREAMS = -1, /* the same, decompressed */
    GP_FLOW_RECORDS = 0,
    GP_FLOW_TEXT = 1,  /* chunks of bytes */
    GP_FLOW_BYTES = 2, /* the same, compressed if they are to be */
    GP_FLOW_END = 3
} gp_flow;

typedef enum gp_memory_class {
    GP_MEMORY_CONSTANT,
    GP_MEMORY_N_RECORDS,
    GP_MEMORY_PER_KEY,
    GP_MEMORY_SPILLS
} gp_memory_class;

enum {
    /* It treats each record on its own, so copies of it may run on other threads. */
    GP_STAGE_PARALLEL = 1,
    /* Its first item is gp_announce(g, schema), for columns that only the data can tell. */
    GP_STAGE_ANNOUNCES = 2,
    /* It is run to its end even if a later stage stops early. */
    GP_STAGE_DRAINED = 4,
    /* The planner puts it in wherever its change of flow is missing. */
    GP_STAGE_IMPLIED = 8
};

/* Words of a command line. The pipeline owns them. */
typedef struct gp_words {
    const char *const *items;
    size_t count;
} gp_words;

/* Each type names the member of the frame that it fills. */
typedef enum gp_option_type {
    GP_OPTION_TEXT,    /* const char * */
    GP_OPTION_FLAG,    /* bool */
    GP_OPTION_INTEGER, /* int64_t */
    GP_OPTION_SIZE,    /* int64_t, from 4096, 64K, 256M or 2G */
    GP_OPTION_CHAR,    /* char, from one ASCII character or tab, comma, semicolon, pipe, space */
    GP_OPTION_WORDS,   /* gp_words: each use of an option, or all the arguments that remain */
    GP_OPTION_GROUP    /* a struct, filled by another table */
} gp_option_type;

/* A table of these ends with one that has no name. */
typedef struct gp_option {
    const char *name;  /* "--name" for an option, "NAME" for an argument */
    const char *value; /* what help calls an option's value */
    const char *help;
    gp_option_type type;
    bool required;
    size_t offset;
    int64_t least; /* the range of a number, unless both are 0 */
    int64_t most;
    const char *(*choice)(size_t index); /* the texts allowed, then NULL */
    const struct gp_option *group;
} gp_option;

typedef struct gp_stage {
    size_t size; /* sizeof(gp_stage), so that members can be added */
    const char *name;
    const char *summary;
    const char *example; /* a whole command, less the program's name */
    gp_flow takes;
    gp_flow yields;
    gp_memory_class memory;
    unsigned traits;

    /* The frame starts as `defaults` or as zeros; then the options fill their members. */
    const gp_generator *generator;
    const void *defaults;
    const gp_option *options;

    /* Both are optional, are called before the body for each copy of the stage, and return false
     * after failing g. `setup` checks the options and must touch no file. `bind` gets the columns
     * of the input, borrowed for as long as g runs. */
    bool (*setup)(gp_gen *g, void *frame);
    bool (*bind)(gp_gen *g, void *frame, const gp_schema *schema);

    /* An optional first half, with the same type of frame and the same options. It may run on
     * separate blocks, and yields what it has made of them at every pause and at its end. This
     * stage then gets those items, in input order, in place of records. */
    const struct gp_stage *per_block;
} gp_stage;

/* In `bind`: sets the columns that the stage yields, if they are not those of its input. The stage
 * takes a reference of its own. Returns true. */
GP_API bool gp_stage_yields(gp_gen *g, const gp_schema *schema);

/* The same, from names, which are copied. False if that has failed g. */
GP_API bool gp_stage_yields_names(gp_gen *g, const char *const *names, size_t count);

/* The same, where each record has columns of its own. False if that has failed g. */
GP_API bool gp_stage_yields_open(gp_gen *g);

/* The columns that the stage yields, borrowed for as long as g runs. */
GP_API const gp_schema *gp_stage_schema(const gp_gen *g);

/* The first item of a GP_STAGE_ANNOUNCES stage. It takes a reference of its own. */
GP_API gp_value gp_announce(gp_gen *g, const gp_schema *schema);

/* In `setup` or `bind`: this use of the stage must see every record, on the caller's thread. */
GP_API void gp_stage_keep_serial(gp_gen *g);

/* The value of --arg NAME=VALUE, owned by the pipeline, or NULL. */
GP_API const char *gp_stage_argument(gp_gen *g, gp_value name);

/* A record error, which is given the record's place. Returns true if the run skips bad records and
 * the stage should go on to the next one; else fails g and returns false. */
GP_API bool gp_reject(gp_gen *g, const gp_record *record, const char *format, ...) GP_PRINTF(3, 4);

GP_DECLARATIONS_END

#endif
