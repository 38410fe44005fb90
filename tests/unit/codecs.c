/* Every codec of this build, out and back in. */
#include "stages/codecs/bgzf.h"
#include "stages/codecs/codec.h"
#include "tests/unit/cuts.h"

#include <errno.h>

#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

static const char *const names[] = {
    "packed.gz",
#ifdef HAVE_ZSTD
    "packed.zst",
#endif
#ifdef HAVE_XZ
    "packed.xz",
#endif
#ifdef HAVE_BZIP2
    "packed.bz2",
#endif
};

static const char trees[] = "tree,height\nlarch,31\nyew,12\n";

static gp_value encoded(const char *name, gp_value text, size_t piece_size)
{
    const gp_compressor *encoder = gp_codec_of_path(name)->encoder;
    gp_gen *pieces = in_pieces(text, piece_size, piece_size);
    outcome result = gather_chunks(gp_encode(pieces, encoder, encoder->least_level, false));
    ck_assert_str_eq(result.error, "");
    return result.output;
}

static outcome decoded(const char *name, gp_value file, size_t piece_size)
{
    return decode_chunks(in_pieces(file, piece_size, piece_size), name, gp_codec_of_path(name));
}

static outcome read_back(const char *name, gp_value file)
{
    write_file(name, file);
    return run_pipeline(printed("read %s", name));
}

START_TEST(any_bytes_come_back_however_they_are_cut)
{
    static const size_t lengths[] = {0, 1, GP_BGZF_TEXT_SIZE, 2 * GP_BGZF_TEXT_SIZE, 400001};
    for (size_t i = 0; i < 2 * GP_COUNT(lengths); i++) {
        size_t kinds_of_byte = i % 2 == 0 ? 3 : 256;
        gp_buffer text = {0};
        ck_assert(gp_buffer_reserve(&text, lengths[i / 2]));
        while (text.length < lengths[i / 2]) {
            text.data[text.length++] = (char)random_below(kinds_of_byte);
        }
        gp_value file = encoded(names[_i], bytes_of(&text), SIZE_MAX);
        ck_assert(same_bytes(encoded(names[_i], bytes_of(&text), 1 + random_below(9999)), file));
        outcome result = decoded(names[_i], file, 1 + random_below(i % 3 == 0 ? 20 : 99999));
        ck_assert_str_eq(result.error, "");
        ck_assert(same_bytes(result.output, bytes_of(&text)));
        gp_buffer_free(&text);
    }
}
END_TEST

START_TEST(a_file_that_is_cut_off_anywhere_but_between_members_is_an_error)
{
    gp_value member = encoded(names[_i], gp_string(trees), SIZE_MAX);
    gp_buffer file = {0};
    append(&file, member);
    append(&file, member);
    for (size_t length = 0; length <= file.length; length++) {
        outcome result = read_back(names[_i], gp_bytes(file.data, length));
        bool whole = length == member.length || length == file.length;
        EXPECT(whole ? result.code == 0 : strstr(result.error, "is cut off") != NULL,
               "%zu bytes: %s", length, result.error);
    }
    gp_buffer_free(&file);
}
END_TEST

START_TEST(no_flipped_bit_changes_the_text_in_silence)
{
    gp_buffer file = {0};
    append(&file, encoded(names[_i], gp_string(trees), SIZE_MAX));
    for (size_t bit = 0; bit < 8 * file.length; bit++) {
        ((uint8_t *)file.data)[bit / 8] ^= 1U << bit % 8;
        outcome result = decoded(names[_i], bytes_of(&file), SIZE_MAX);
        ((uint8_t *)file.data)[bit / 8] ^= 1U << bit % 8;
        EXPECT(result.code != 0 || same_bytes(result.output, gp_string(trees)), "bit %zu", bit);
    }
    gp_buffer_free(&file);
}
END_TEST

/* Past the codecs comes gzip as other programs write it, which is not BGZF. */
static gp_buffer packed_for_trial(size_t trial, gp_value text, const char **name)
{
    gp_buffer file = {0};
    *name = trial < GP_COUNT(names) ? names[trial] : "packed.gz";
    append(&file, trial < GP_COUNT(names) ? encoded(*name, text, SIZE_MAX) : gzipped(text));
    return file;
}

/* Even with skipping, which might take what damage has made for bad records. */
static bool is_right_or_refused(const char *name, gp_value file, int threads, const char *right)
{
    write_file(name, file);
    outcome result = run_pipeline(
        printed("--threads %d --on-error skip read %s ! aggregate 'n = count(), h = sum(height)'",
                threads, name));
    if (result.code == 0) {
        return right && strcmp(result.output.text, right) == 0 && result.skipped == 0;
    }
    return (result.code == GP_EDATA || result.code == GP_ERECORD || result.code == ENOMEM) &&
           result.output.length == 0;
}

static void try_flipping(const char *name, gp_buffer *file, size_t bit, const char *right)
{
    ((uint8_t *)file->data)[bit / 8] ^= 1U << bit % 8;
    EXPECT(is_right_or_refused(name, bytes_of(file), bit % 2 ? 1 : 3, right), "bit %zu", bit);
    ((uint8_t *)file->data)[bit / 8] ^= 1U << bit % 8;
}

/* That includes the magic, without which the file might pass for text. */
START_TEST(a_pipeline_is_right_or_fails_whichever_bit_is_flipped)
{
    const char *name;
    gp_buffer file = packed_for_trial(_i, gp_string(trees), &name);
    for (size_t bit = 0; bit < 8 * file.length; bit++) {
        try_flipping(name, &file, bit, "n,h\n2,43\n");
    }
    gp_buffer_free(&file);
}
END_TEST

START_TEST(damage_in_a_file_of_many_blocks_is_seen)
{
    gp_buffer text = {0};
    append(&text, gp_string("tree,height\n"));
    for (size_t i = 0; i < 10000; i++) {
        append(&text, gp_string(printed("%030zu,2\n", random_below(100))));
    }
    const char *name;
    const char *right = "n,h\n10000,20000\n";
    gp_buffer file = packed_for_trial(_i, bytes_of(&text), &name);
    ck_assert(!is_right_or_refused(name, bytes_of(&file), 3, NULL));
    ck_assert(is_right_or_refused(name, bytes_of(&file), 3, right));
    for (int i = 0; i < 30; i++) {
        try_flipping(name, &file, random_below(8 * file.length), right);
        gp_value start = gp_bytes(file.data, random_below(file.length));
        EXPECT(is_right_or_refused(name, start, i % 2 ? 1 : 3, NULL), "%u bytes", start.length);
    }
    /* A cut between two blocks of BGZF leaves valid gzip. */
    for (size_t length = 1; length + GP_BGZF_HEADER_SIZE < file.length; length++) {
        if (memcmp(file.data + length, GP_BGZF_MAGIC, sizeof GP_BGZF_MAGIC - 1) == 0) {
            EXPECT(is_right_or_refused(name, gp_bytes(file.data, length), 3, NULL), "%zu", length);
        }
    }
    gp_buffer_free(&file);
    gp_buffer_free(&text);
}
END_TEST

START_TEST(junk_after_the_last_member_is_an_error)
{
    gp_buffer file = {0};
    append(&file, encoded(names[_i], gp_string(trees), SIZE_MAX));
    for (size_t i = 0; i < 30; i++) {
        append(&file, gp_string("x"));
        ck_assert_int_eq(read_back(names[_i], bytes_of(&file)).code, GP_EDATA);
    }
    gp_buffer_free(&file);
}
END_TEST

#ifdef HAVE_ZSTD
START_TEST(a_zstd_encoder_holds_no_more_than_is_charged)
{
    ZSTD_CCtx *encoder = gp_zstd_encoder.start(_i);
    gp_buffer out = {0};
    ck_assert(gp_zstd_encoder.encode(encoder, gp_string(trees), GP_FLUSH_NONE, &out));
    ck_assert_uint_le(ZSTD_sizeof_CCtx(encoder), gp_zstd_encoder.memory(_i));
    gp_zstd_encoder.end(encoder);
    gp_buffer_free(&out);
}
END_TEST
#endif

SUITE(codecs, tests)
{
    const int count = GP_COUNT(names);
    tcase_add_loop_test(tests, any_bytes_come_back_however_they_are_cut, 0, count);
    tcase_add_loop_test(tests, a_file_that_is_cut_off_anywhere_but_between_members_is_an_error, 0,
                        count);
    tcase_add_loop_test(tests, no_flipped_bit_changes_the_text_in_silence, 0, count);
    tcase_add_loop_test(tests, a_pipeline_is_right_or_fails_whichever_bit_is_flipped, 0, count + 1);
    tcase_add_loop_test(tests, damage_in_a_file_of_many_blocks_is_seen, 0, count + 1);
    tcase_add_loop_test(tests, junk_after_the_last_member_is_an_error, 0, count);
#ifdef HAVE_ZSTD
    tcase_add_loop_test(tests, a_zstd_encoder_holds_no_more_than_is_charged,
                        gp_zstd_encoder.least_level, gp_zstd_encoder.most_level + 1);
#endif
}
