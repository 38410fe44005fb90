/* A run: all that the stages of a pipeline share. Pipelines that are joined by a user's generator
 * share one too, and the last of them commits it. */
#ifndef GP_RUN_H
#define GP_RUN_H

#include "lib/gen/gen.h"
#include "lib/genpipe/stage.h"
#include "lib/io/folders.h"
#include "lib/io/output.h"
#include "lib/io/share.h"
#include "lib/pipeline/pool.h"
#include "lib/pipeline/settings.h"
#include "lib/record/sightings.h"

/* The built-in stages: NULL past the last. */
typedef const gp_stage *gp_registry(size_t index);

typedef struct gp_run_state {
    size_t references;
    const gp_gen *committer;
    gp_buffer to_drain; /* references to the other pipelines that have a step to drain */
    gp_registry *registry;
    gp_buffer own_stages; /* pointers to those that the user has registered */
    gp_settings settings;
    gp_arena arena; /* for the caller's thread only */

    /* Fixed once the run has started. */
    bool started;
    size_t threads;
    bool skips;
    gp_budget budget;
    size_t shares;   /* of the budget: one for each stage that holds more than a record */
    size_t promised; /* to encoders, which take their memory only once output starts */
    size_t allowance;
    unsigned char hash_secret[192];
    gp_pool pool;
    gp_alarm cancel;
    gp_ledger *ledger; /* NULL unless it is being profiled */
    gp_watch watch;

    /* What the two ends tell the stages between. */
    const char *input_format;
    bool stdin_taken;
    gp_file_identity appended; /* the regular file, if any, that is written as the input is read */

    gp_sightings sightings;
    gp_cut_files cut_files;
    void *kept_names;   /* a tree, for tsearch */
    gp_output *outputs; /* those with no target come first */
    void *targets;      /* the others, as a tree */
    gp_made_folder *made_folders;
    char *shelf;             /* see gp_output_shelve */
    gp_buffer memory_output; /* handed over on commit */
    char **memory_data;
    size_t *memory_size;
    uint64_t records_read; /* set once the source has ended or been stopped */
    struct gp_reject_file *rejects;
    gp_file_identity old_rejects; /* the file that they will replace */
    uint64_t extra_records;       /* of the pipelines that have ended */
    uint64_t skipped;
    uint64_t skipped_of_input; /* not of a file that a stage reads beside it */
    bool met_bad_record;       /* and is failing because of it */
} gp_run_state;

gp_run_state *gp_run_new(gp_registry *registry);
void gp_run_unref(gp_run_state *run);

/* Puts the settings into effect, once. Returns an error that the caller owns, or NULL. */
const gp_error *gp_run_start(gp_run_state *run);

/* A copy of the name that lasts as long as the run, the same for the same text. */
const char *gp_run_keep_name(gp_run_state *run, const char *name);

/* Fixes the shares, once. It must come before the threads fill their buffers, or those would be
 * counted twice. */
void gp_run_share_budget(gp_run_state *run);

/* For a plan with a stage that holds records: keeps the threads from taking most of the budget. */
void gp_run_spare_memory(gp_run_state *run);

/* How many bytes g's stage may hold. All such stages get the same share of what the threads and
 * the codecs leave. Call it from the body, once the input has been opened. */
size_t gp_allowance(gp_gen *g);

/* For a stage that cannot spill: fails g, naming --memory and `what` it holds, and returns false,
 * if that takes more than its allowance. */
bool gp_check_allowance(gp_gen *g, size_t held, const char *what);

/* An error, which the caller owns, if it has been cancelled; else NULL. */
const gp_error *gp_run_cancellation(gp_run_state *run);

/* For long loops that read no input: fails g, and returns false, if the run has been cancelled. */
bool gp_check_run(gp_gen *g, gp_run_state *run);

/* One copy of a stage in a run: the context of its generators. */
typedef struct gp_instance {
    gp_context context;
    gp_run_state *run;
    struct gp_plan_step *step;
    const gp_schema *schema; /* what it yields; owned */
    bool serial;
    const char *note;         /* what --explain adds to its line */
    struct gp_blocks *blocks; /* set by a stage whose records can be had a block at a time */
    uint64_t rejected;
    uint64_t extra_records; /* that it has made of records which became several */
    gp_arena *scratch;      /* for gp_textf */
    struct gp_lane *lane;   /* NULL on the caller's own chain */
    struct gp_instance *next;
} gp_instance;

static inline gp_instance *gp_instance_of(const gp_gen *g)
{
    return (gp_instance *)(void *)g->context;
}

static inline gp_run_state *gp_run_of(const gp_gen *g)
{
    return gp_instance_of(g)->run;
}

static inline bool gp_check_cancel(gp_gen *g)
{
    return gp_check_run(g, gp_run_of(g));
}

#endif
