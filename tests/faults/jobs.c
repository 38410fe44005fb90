#include "tests/faults/jobs.h"

#include "lib/genpipe/watch.h"
#include "lib/pipeline/frame.h"
#include "tests/unit/cuts.h"

#include <unistd.h>

/* Far less than any user gets, so that little data makes for threads and for spilling. */
#define SMALL_BLOCK (8 * GP_KIB)
#define SMALL_ALLOWANCE (64 * GP_KIB)

#define FEW_ROWS 12
#define MANY_ROWS 300
#define NOTE_WIDTH 250

static void pass_on(gp_gen *g, void *unused)
{
    (void)unused;
    gp_yield_from(g, gp_ref(gp_input(g)));
}

static gp_value shout(gp_gen *g, const gp_record *record, void *context)
{
    (void)context;
    gp_value city = gp_cell(record, "city");
    return gp_textf(g, "%.*s!", (int)city.length, city.text);
}

static gp_gen *with_own_code(gp_gen *source)
{
    gp_gen *both = gp_chain(source, gp_read("in/few.csv.gz"));
    gp_gen *some = gp_take(gp_own(gp_fiber(pass_on, NULL, 0), both), 20);
    return gp_map_with(some, "city", shout, NULL, GP_SERIAL);
}

static gp_gen *watched(gp_gen *source)
{
    gp_watch_progress(source, NULL, NULL);
    gp_watch_costs(source);
    return source;
}

const struct job jobs[] = {
    {
        .source = "read in/many.csv.gz ! decompress ! parse",
        .rest = "filter 'city =~ \"e\" and price > 1' ! map 'total = qty * price' ! rename id=n "
                "! select n,city,total ! skip 1 ! format csv ! compress gzip ! write out/a.gz",
        .is_threaded = true,
    },
    {
        .source = "read in/few.csv",
        .extend = with_own_code,
        .rest = "write link-to-out",
    },
    {
        .options = "--arg mark=é",
        .source = "read in/few.csv",
        .rest = "search --ignore-case 'Ü|o' ! map 'a = sub(upper(nfc(city)), \"(.)O\", \"$1\"), "
                "b = try(join(extract_all(city, \"[a-z]\"), $mark)), c = split(day, \"-\"), "
                "d = strftime(add_days(date(day), 9), \"%d %b\"), e = try(keys(json(\"{}\"))), "
                "f = try(replace(pad_left(city, 99), \" \", \"..\")), g = try(num(city)), "
                "h = extract(day, concat(qty, \"(.)\"))' ! drop note ! format jsonl",
    },
    {
        .source = "read",
        .rest = "fill qty ! window 'a = sum(price), b = lag(day), c = moving_mean(qty, 3)' "
                "--by city ! unpivot a,b,c ! tail 20 ! sample 9 --seed 1 ! format table",
    },
    {
        .source = "read in/events.jsonl in/events.json",
        .rest = "explode tags ! tee out/a.tsv ! filter 'user.age > 1 or absent == 1' ! flatten "
                "! write out/a.md",
    },
    {
        .options = "--rejects out/rejects.jsonl",
        .source = "read in/flawed.csv ! parse",
        .rest = "map 'total = qty * price' ! tee out/a.json ! select id,total ! head 3 "
                "! split 'out/new/{}/a.csv' --every 2",
        .is_threaded = true,
    },
    {.source = "read in/flawed.csv ! parse", .rest = "write out/a.csv", .code = GP_ERECORD},
    {.source = "read in/few.csv", .rest = "select ctiy", .code = GP_EUSAGE},
    {.source = "read in/padded.csv ! parse csv --encoding latin1", .rest = "format excel"},
    {.source = "read in/few.csv in/padded.csv ! parse --union --encoding latin1",
     .rest = "columns"},
    {.source = "read in/few.csv ! parse lines", .rest = "count"},
    {.source = "read in/few.tsv", .rest = "top 2 price --by city ! stats"},
    {.source = "read in/few.csv", .rest = "join in/few.tsv --on id --kind full ! uniq city"},
    {.source = "read in/few.csv", .rest = "plot bar city price"},
    {.source = "read in/few.csv", .rest = "plot hist price"},
    {.source = "read in/many.csv ! parse", .rest = "plot line day price", .is_threaded = true},
    {
        .source = "read in/many.csv.gz",
        .extend = watched,
        .rest = "filter 'qty > 1' ! sort note ! head 3",
        .spills = true,
    },
    {.source = "read in/many.csv.gz in/many.csv.gz", .rest = "count", .is_threaded = true},
    {.source = "range 0 30", .rest = "aggregate 'm = median(n), all = list(n), s = stddev(n)'"},
    {.source = "read in/many.csv.bgz", .rest = "write out/a.csv.gz", .is_slow = true},
    {
        .source = "read in/few.csv --part 2/3",
        .rest = "aggregate --partial 's = sum(qty), a = list(city)' --by qty "
                "! aggregate --merge 's = sum(qty), a = list(city)' --by qty",
    },
    {.source = "read in/many.csv.bgz --part 2/3", .rest = "count", .is_slow = true},
#ifdef HAVE_ZSTD
    {.source = "read in/few.csv.zst", .rest = "compress --level 1 ! write out/a.csv.zst"},
#endif
#ifdef HAVE_XZ
    {.source = "read in/few.csv.xz", .rest = "compress --level 0 ! write out/a.csv.xz"},
#endif
#ifdef HAVE_BZIP2
    {.source = "read in/few.csv.bz2", .rest = "compress --level 1 ! write out/a.csv.bz2"},
#endif
    {.source = "read in/many.csv", .rest = "sort note:desc", .spills = true, .is_threaded = true},
    {.source = "read in/many.csv", .rest = "uniq note", .spills = true},
    {.source = "read in/many.csv", .rest = "freq note", .spills = true},
    {
        .source = "read in/many.csv",
        .rest = "aggregate 'm = median(price), d = count_distinct(city)' --by note --keep",
        .spills = true,
    },
    {.source = "read in/many.csv", .rest = "pivot city 'sum(qty)' --by note", .spills = true},
    {.source = "read in/few.csv", .rest = "join in/many.csv --on id --kind full", .spills = true},
    {.source = "read in/few.csv", .rest = "split 'out/{}.csv' --by city"},
    {.source = "read in/many.csv", .rest = "split 'out/{}.csv' --by city", .spills = true},
    {.source = "read in/huge.jsonl", .rest = "write out/a.csv", .spills = true},
};

const size_t job_count = GP_COUNT(jobs);

static void write_orders(const char *path, size_t rows, int note_width, size_t flaw_every)
{
    static const char *const cities[] = {"Bremen", "Porto", "\"Halle, Saale\"", "Lübeck"};
    gp_buffer text = {0};
    append(&text, gp_string("id,city,day,qty,price,note\n"));
    for (size_t id = 1; id <= rows; id++) {
        bool is_flawed = flaw_every > 0 && id % flaw_every == 0;
        append(&text, gp_string(printed("%zu,%s,2024-03-%02zu,%zu,%zu.50,n%0*zu%s\n", id,
                                        cities[id % GP_COUNT(cities)], 1 + id % 28, id % 7, id % 90,
                                        note_width, id * 7 % 290, is_flawed ? ",extra" : "")));
    }
    write_file(path, bytes_of(&text));
    gp_buffer_free(&text);
}

static bool reads(const struct job *job, const char *path)
{
    return strstr(job->source, path) || strstr(job->rest, path);
}

void write_inputs(const struct job *job)
{
    static const char *const conversions[][2] = {
        {"in/few.csv", "in/few.tsv"},     {"in/few.csv", "in/few.csv.zst"},
        {"in/few.csv", "in/few.csv.xz"},  {"in/few.csv", "in/few.csv.bz2"},
        {"in/huge.csv", "in/huge.jsonl"}, {"in/many.csv", "in/many.csv.bgz"},
    };
    write_orders("in/few.csv", FEW_ROWS, 1, 0);
    write_orders("in/many.csv", MANY_ROWS, NOTE_WIDTH, 0);
    write_orders("in/flawed.csv", MANY_ROWS / 2, NOTE_WIDTH, 70);
    if (reads(job, "in/huge")) {
        write_orders("in/huge.csv", 1, 1100 * GP_KIB, 0);
    }
    write_file("in/few.csv.gz", gzipped(read_file("in/few.csv")));
    write_file("in/many.csv.gz", gzipped(read_file("in/many.csv")));
    write_file("in/padded.csv", gp_string("id, place\n1, \"K\xF6ln, Deutz\"\n2, =Ulm\n"));
    write_file("in/events.jsonl",
               gp_string("{\"id\":1,\"user\":{\"age\":30},\"tags\":[\"new\",\"g\\u00e9\"]}\n"
                         "{\"id\":2,\"user\":{\"age\":41,\"city\":\"Oslo\"},\"tags\":[]}\n"));
    write_file("in/events.json", gp_string("[{\"user\": {\"age\": 5},\n \"tags\": [1, [2]]}]"));
    for (size_t i = 0; i < GP_COUNT(conversions); i++) {
        if (reads(job, conversions[i][1])) {
            const char *level = gp_codec_of_path(conversions[i][1]) ? "! compress --level 1" : "";
            output_of(
                printed("read %s %s ! write %s", conversions[i][0], level, conversions[i][1]));
        }
    }
}

void refill_stdin(void)
{
    static const char text[] = "city,day,qty,price\nUlm,1,2,3.5\nOslo,2,,4\nUlm,3,5,0.25\n";
    int ends[2];
    EXPECT(pipe(ends) == 0 && write(ends[1], text, strlen(text)) > 0, "cannot fill a pipe");
    close(ends[1]);
    if (ends[0] != STDIN_FILENO) {
        dup2(ends[0], STDIN_FILENO);
        close(ends[0]);
    }
}

gp_gen *build_job(const struct job *job, const char *opening)
{
    gp_gen *pipeline = gp_pipeline(opening);
    if (strcmp(strrchr(opening, ' '), " parse") == 0) {
        pipeline = in_blocks_of(pipeline, SMALL_BLOCK, true);
    }
    pipeline = gp_pipe(job->extend ? job->extend(pipeline) : pipeline, job->rest);
    struct pipeline *frame = gp_as_pipeline(pipeline);
    if (frame && job->spills) {
        frame->run->allowance = SMALL_ALLOWANCE;
    }
    return pipeline;
}
