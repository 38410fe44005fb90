/* From the stages that were asked for to a chain of generators. */
#ifndef GP_PLAN_H
#define GP_PLAN_H

#include "lib/pipeline/run.h"

#define GP_MAX_STAGES 1000

/* A stage as it was asked for. */
typedef struct gp_request {
    const gp_stage *stage; /* or NULL, and then the first word names it */
    const void *frame;     /* in place of the stage's defaults, or NULL */
    gp_words words;
    struct gp_request *next;
} gp_request;

typedef struct gp_plan_step {
    struct gp_plan *plan;
    const gp_stage *stage;
    const char *name;
    gp_words words;
    const void *frame; /* with the options filled in: every copy starts from it */
    bool implied;
    bool is_first_half;
    gp_gen *g;             /* its first copy, until that joins the chain */
    gp_instance *instance; /* of that copy */
    const gp_schema *input_schema;
    gp_account *account; /* NULL unless it is being profiled */
} gp_plan_step;

/* What a plan's sink tells the stages before it. */
typedef struct gp_destination {
    const char *path;
    size_t terminal_width; /* 0 unless it is a terminal */
    bool live;             /* it is written as the input is read */
    const char *codec;     /* set in turn by the stage that compresses, if one does */
} gp_destination;

/* It must outlive every generator that it makes. */
typedef struct gp_plan {
    gp_run_state *run;
    gp_arena arena; /* for its steps and their instances */
    gp_destination destination;
    gp_plan_step *steps;
    size_t count;
    gp_instance *instances;
    const gp_schema *schema;        /* of the last records in the chain; borrowed */
    const gp_plan_step *stopped_at; /* the step, if any, that ended its input early */
} gp_plan;

static inline gp_destination *gp_destination_of(const gp_gen *g)
{
    return &gp_instance_of(g)->step->plan->destination;
}

/* Fails g, since its plan would send compressed bytes to a terminal. Returns false. */
static inline bool gp_refuse_terminal(gp_gen *g)
{
    return gp_fail(g, GP_EUSAGE, "%s is not for a terminal (write it to a file or a pipe)",
                   gp_destination_of(g)->codec);
}

/* What the first stage takes; GP_FLOW_BYTES if there is none. */
gp_flow gp_first_takes(const gp_run_state *run, const gp_request *requests);

/* How many shares of the budget those stages will need. */
size_t gp_shares_asked_for(const gp_run_state *run, const gp_request *requests);

/* Parses the requests, puts in the stages that lead from one flow to at least the other, and sets
 * each up. Touches no file. False if that has failed g. */
bool gp_plan_make(gp_gen *g, gp_plan *plan, const gp_request *requests, gp_flow from, gp_flow to);

/* Joins the steps into a chain, reading as far as it takes to learn each schema. It takes over the
 * input, which is NULL for a plan that starts with a source. Failure makes a failed chain. */
gp_gen *gp_plan_connect(gp_plan *plan, gp_gen *input, const gp_schema *schema);

/* After the chain's clean end: runs to their end the steps that ask for it. */
bool gp_plan_needs_drain(const gp_plan *plan);
bool gp_plan_drain(gp_gen *g, gp_plan *plan);

/* Releases the generators that the plan holds; then, once all are freed, the plan itself. */
void gp_plan_close(gp_plan *plan);
void gp_plan_free(gp_plan *plan);

bool gp_step_is_parallel(const gp_plan_step *step);

/* Whether nobody can tell if g's stage pulls some records before it needs them. */
bool gp_may_read_ahead(const gp_gen *g);

/* Another copy of a step that has been bound, for a lane. It takes over the input. */
gp_gen *gp_plan_copy(gp_plan_step *step, gp_gen *input, struct gp_lane *lane);

/* Has the generator work for the step, in that lane or none, and returns it. */
gp_gen *gp_plan_adopt(gp_plan_step *step, gp_gen *g, struct gp_lane *lane);

const char *gp_memory_class_name(gp_memory_class memory);

/* Appends a line for each step. */
bool gp_plan_explain(const gp_plan *plan, gp_buffer *out);

#endif
