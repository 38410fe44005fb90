/* What a stage may ask of its pipeline. */
#include "lib/pipeline/run.h"
#include "lib/record/schema.h"

bool gp_stage_yields(gp_gen *g, const gp_schema *schema)
{
    gp_schema_hold(&gp_instance_of(g)->schema, schema);
    return true;
}

bool gp_stage_yields_names(gp_gen *g, const char *const *names, size_t count)
{
    const gp_schema *schema = gp_schema_new(names, count);
    bool set = schema ? gp_stage_yields(g, schema) : gp_fail_memory(g);
    gp_schema_unref(schema);
    return set;
}

bool gp_stage_yields_open(gp_gen *g)
{
    const gp_schema *schema = gp_schema_of_listing(NULL, 0, true);
    bool set = schema ? gp_stage_yields(g, schema) : gp_fail_memory(g);
    gp_schema_unref(schema);
    return set;
}

const gp_schema *gp_stage_schema(const gp_gen *g)
{
    return gp_instance_of(g)->schema;
}

gp_value gp_announce(gp_gen *g, const gp_schema *schema)
{
    gp_stage_yields(g, schema);
    return gp_null();
}

void gp_stage_keep_serial(gp_gen *g)
{
    gp_instance_of(g)->serial = true;
}

const char *gp_stage_argument(gp_gen *g, gp_value name)
{
    gp_words arguments = gp_run_of(g)->settings.arguments;
    for (size_t i = arguments.count; i-- > 0;) {
        const char *argument = arguments.items[i];
        if (strncmp(argument, name.text, name.length) == 0 && argument[name.length] == '=') {
            return argument + name.length + 1;
        }
    }
    return NULL;
}
