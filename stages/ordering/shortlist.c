/* Each group is a skew heap with its worst candidate at the root, so a group needs no array and
 * most records are turned away by one comparison. */
#include "stages/ordering/shortlist.h"

#include "lib/base/text.h"
#include "lib/pipeline/run.h"
#include "lib/record/packed.h"
#include "lib/spill/entry.h"

#include <stdlib.h>

#define MALLOC_OVERHEAD 16

struct candidate {
    struct candidate *left;
    struct candidate *right;
    uint64_t arrival;
    uint32_t size; /* of its bytes: the packed record, then the key */
    uint32_t key_length;
    char bytes[];
};

struct group {
    struct candidate *worst;
    uint64_t count;
};

static struct group *group_at(const gp_shortlist *list, size_t place)
{
    return gp_table_value(&list->groups, place);
}

static gp_value packed_of(const struct candidate *candidate)
{
    return gp_bytes(candidate->bytes, gp_packed_size(candidate->bytes));
}

static gp_value key_of(const struct candidate *candidate)
{
    return gp_bytes(candidate->bytes + candidate->size - candidate->key_length,
                    candidate->key_length);
}

static size_t cost_of(size_t size)
{
    return sizeof(struct candidate) + size + MALLOC_OVERHEAD;
}

static bool is_worse(const struct candidate *a, const struct candidate *b)
{
    int order = gp_compare_text(key_of(a), key_of(b));
    return order != 0 ? order > 0 : a->arrival > b->arrival;
}

static struct candidate *meld(struct candidate *a, struct candidate *b)
{
    struct candidate *root = NULL;
    struct candidate **link = &root;
    while (a && b) {
        struct candidate *top = is_worse(a, b) ? a : b;
        b = top == a ? b : a;
        a = top->right;
        top->right = top->left;
        *link = top;
        link = &top->left;
    }
    *link = a ? a : b;
    return root;
}

/* Takes some candidate out of a tree, without regard to order. NULL if there is none. */
static struct candidate *take_any(struct candidate **tree)
{
    struct candidate *root = *tree;
    while (root && root->left) {
        struct candidate *left = root->left;
        root->left = left->right;
        left->right = root;
        root = left;
    }
    if (root) {
        *tree = root->right;
        root->right = NULL;
    }
    return root;
}

/* Turns the heap into a chain of right links, and returns its start: the best candidate. */
static const struct candidate *line_up(struct group *group)
{
    struct candidate *chain = NULL;
    for (struct candidate *worst = group->worst; worst;) {
        struct candidate *rest = meld(worst->left, worst->right);
        worst->left = NULL;
        worst->right = chain;
        chain = worst;
        worst = rest;
    }
    group->worst = chain;
    return chain;
}

static void release(gp_shortlist *list, struct candidate *candidate)
{
    list->held -= cost_of(candidate->size);
    gp_budget_return(list->budget, cost_of(candidate->size));
    free(candidate);
}

static void empty(void *resource)
{
    gp_shortlist *list = resource;
    gp_table *groups = &list->groups;
    for (size_t place = 0; place < groups->rows.length; place = gp_table_next(groups, place)) {
        for (struct candidate *each; (each = take_any(&group_at(list, place)->worst));) {
            release(list, each);
        }
    }
    gp_table_clear(groups);
}

bool gp_keep_shortlist(gp_gen *g, gp_shortlist *list, uint64_t limit)
{
    list->limit = limit;
    list->budget = gp_budget_of(g);
    return gp_keep_table(g, &list->groups, sizeof(struct group)) && gp_defer(g, empty, list);
}

bool gp_shortlist_group(gp_gen *g, gp_shortlist *list, gp_value group, size_t *place)
{
    if (group.length == 0 && list->groups.count == 1 &&
        gp_table_key(&list->groups, 0).length == 0) {
        *place = 0;
        return true;
    }
    uint64_t hash = gp_hash(g, group);
    *place = gp_table_find(&list->groups, group, hash);
    if (*place == GP_NOT_FOUND) {
        *place = gp_table_add(&list->groups, group, hash);
    }
    return *place != GP_NOT_FOUND || gp_fail_memory(g);
}

bool gp_shortlist_admits(const gp_shortlist *list, size_t place, gp_value key)
{
    const struct group *group = group_at(list, place);
    return group->count < list->limit || gp_compare_text(key, key_of(group->worst)) < 0;
}

bool gp_shortlist_add(gp_gen *g, gp_shortlist *list, size_t place, gp_value key, gp_value packed)
{
    struct group *group = group_at(list, place);
    if (group->count == list->limit) {
        struct candidate *worst = group->worst;
        group->worst = meld(worst->left, worst->right);
        group->count--;
        release(list, worst);
    }
    size_t size = (size_t)packed.length + key.length;
    if (size > UINT32_MAX || !gp_budget_take(list->budget, cost_of(size))) {
        return gp_fail_memory(g);
    }
    struct candidate *candidate = malloc(sizeof *candidate + size);
    if (!candidate) {
        gp_budget_return(list->budget, cost_of(size));
        return gp_fail_memory(g);
    }
    *candidate = (struct candidate){
        .arrival = list->arrivals++, .size = (uint32_t)size, .key_length = key.length};
    memcpy(mempcpy(candidate->bytes, packed.text, packed.length), key.text, key.length);
    list->held += cost_of(size);
    group->worst = meld(group->worst, candidate);
    group->count++;
    return true;
}

size_t gp_shortlist_memory(const gp_shortlist *list)
{
    return list->held + gp_table_memory_with(&list->groups, 0);
}

/* A group is exported as an entry, whose payload is an entry for each candidate. */
static bool export_group(gp_shortlist *list, size_t place, gp_buffer *out)
{
    size_t start = out->length;
    bool appended = gp_append_entry(out, gp_table_key(&list->groups, place), gp_bytes("", 0));
    for (const struct candidate *each = line_up(group_at(list, place)); appended && each;
         each = each->right) {
        appended = gp_append_entry(out, key_of(each), packed_of(each));
    }
    return appended && gp_entry_end(out, start);
}

bool gp_shortlist_export(gp_gen *g, gp_shortlist *list, gp_buffer *out)
{
    gp_table *groups = &list->groups;
    for (size_t place = 0; place < groups->rows.length; place = gp_table_next(groups, place)) {
        if (!export_group(list, place, out)) {
            return gp_fail_memory(g);
        }
    }
    empty(list);
    return true;
}

static bool merge_group(gp_gen *g, gp_shortlist *list, const char *group)
{
    size_t place;
    bool merged = gp_shortlist_group(g, list, gp_entry_key(group), &place);
    for (const char *at = gp_entry_payload(group).text;
         merged && at < group + gp_entry_size(group) &&
         gp_shortlist_admits(list, place, gp_entry_key(at));
         at += gp_entry_size(at)) {
        merged = gp_shortlist_add(g, list, place, gp_entry_key(at), gp_entry_payload(at));
    }
    return merged;
}

bool gp_shortlist_merge(gp_gen *g, gp_shortlist *list, gp_value exported)
{
    for (const char *group = exported.text; group < exported.text + exported.length;
         group += gp_entry_size(group)) {
        if (!merge_group(g, list, group)) {
            return false;
        }
    }
    return true;
}

void gp_shortlist_forget_keys(gp_shortlist *list)
{
    gp_table *groups = &list->groups;
    for (size_t place = 0; place < groups->rows.length; place = gp_table_next(groups, place)) {
        struct group *group = group_at(list, place);
        struct candidate *by_arrival = NULL;
        for (struct candidate *each; (each = take_any(&group->worst));) {
            each->key_length = 0;
            by_arrival = meld(by_arrival, each);
        }
        group->worst = by_arrival;
    }
}

struct shortlisted {
    gp_shortlist *list;
    const gp_schema *schema;
    gp_unpacker unpacker;
    gp_buffer padded;
    size_t place;
    const struct candidate *next;
};

static bool unpack_next(gp_gen *g, struct shortlisted *f)
{
    gp_value packed = packed_of(f->next);
    f->padded.length = 0;
    return (gp_buffer_append(&f->padded, packed.text, packed.length) &&
            gp_unpack(&f->unpacker, f->padded.data)) ||
           gp_fail_memory(g);
}

GP_GENERATOR(shortlisted, struct shortlisted, g, f)
{
    const gp_table *groups = &f->list->groups;
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_unpacker(g, &f->unpacker, f->schema) && gp_keep_buffer(g, &f->padded));
    for (; f->place < groups->rows.length; f->place = gp_table_next(groups, f->place)) {
        for (f->next = line_up(group_at(f->list, f->place)); f->next; f->next = f->next->right) {
            GP_REQUIRE(g, gp_check_cancel(g) && unpack_next(g, f));
            GP_YIELD(g, gp_record_value(&f->unpacker.record));
        }
    }
    GP_END(g);
}

gp_gen *gp_shortlisted(gp_gen *g, gp_shortlist *list, const gp_schema *schema)
{
    return gp_child(g, GP_NEW(shortlisted, .list = list, .schema = schema));
}
