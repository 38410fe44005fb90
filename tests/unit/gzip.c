/* Each gzip decoder of this build, under the loop that drives them all. */
#include "stages/codecs/codec.h"
#include "tests/unit/cuts.h"

#include <zlib.h>

#define FIXED_HEADER 10
#define TRAILER 8
#define FLAGS_AT 3

static const gp_decoder *const decoders[] = {
    &gp_gzip_decoder,
    &gp_zlib_decoder,
#ifdef HAVE_ISAL
    &gp_isal_decoder,
#endif
};

static outcome decode_in_pieces(int decoder, gp_value bytes, size_t first_size, size_t later_size)
{
    gp_codec codec = *gp_codec_named("gzip");
    codec.decoder = decoders[decoder];
    return decode_chunks(in_pieces(bytes, first_size, later_size), "in.gz", &codec);
}

static outcome decode(int decoder, gp_value bytes)
{
    return decode_in_pieces(decoder, bytes, SIZE_MAX, SIZE_MAX);
}

/* A member whose header has an extra field, a name, a comment and a checksum. */
static void append_full_member(gp_buffer *out, const char *text)
{
    static const char header[] = "\x1F\x8B\x08\x1E\0\0\0\0\0\x03"
                                 "\x06\0XY\x02\0hi"
                                 "name.csv\0"
                                 "a comment";
    uLong sum = crc32(0, (const Bytef *)header, sizeof header);
    uint8_t low_half[] = {sum & 0xFF, (sum >> 8) & 0xFF};
    gp_value member = gzipped(gp_string(text));
    append(out, gp_bytes(header, sizeof header));
    append(out, gp_bytes(low_half, sizeof low_half));
    append(out, gp_bytes(member.text + FIXED_HEADER, member.length - FIXED_HEADER));
}

static const char joined_members[] = "tree,height\nlarch,31\nyew,12\n";

static gp_buffer several_members(void)
{
    gp_buffer file = {0};
    append_full_member(&file, "tree,height\nlar");
    append(&file, gzipped(gp_string("")));
    append(&file, gzipped(gp_string("ch,31\n")));
    append_full_member(&file, "yew,12\n");
    append(&file, gp_bytes("\0\0\0\0\0", 5));
    return file;
}

START_TEST(members_and_their_headers_may_be_split_anywhere)
{
    gp_buffer file = several_members();
    for (size_t cut = 1; cut <= file.length; cut++) {
        const size_t later_sizes[] = {1, cut, SIZE_MAX};
        for (size_t i = 0; i < GP_COUNT(later_sizes); i++) {
            outcome result = decode_in_pieces(_i, bytes_of(&file), cut, later_sizes[i]);
            EXPECT(result.code == 0, "cut at %zu: %s", cut, result.error);
            ck_assert_str_eq(result.output.text, joined_members);
        }
    }
    gp_buffer_free(&file);
}
END_TEST

START_TEST(a_pipeline_knows_gzip_however_its_reads_are_cut)
{
    gp_buffer file = several_members();
    for (size_t cut = 0; cut < file.length; cut++) {
        cut_stdin(bytes_of(&file), cut);
        ck_assert_str_eq(output_of("read"), joined_members);
    }
    gp_buffer_free(&file);
}
END_TEST

START_TEST(a_member_that_is_cut_off_anywhere_is_an_error)
{
    gp_buffer file = {0};
    append(&file, gzipped(gp_string("first\n")));
    size_t first_end = file.length;
    append_full_member(&file, "second\n");
    for (size_t length = 1; length < file.length; length++) {
        outcome result = decode(_i, gp_bytes(file.data, length));
        const char *error = "in.gz: decompress: the gzip stream is cut off";
        ck_assert_str_eq(result.error, length == first_end ? "" : error);
    }
    gp_buffer_free(&file);
}
END_TEST

/* Some bits, such as those that pad the last block, mean nothing. */
START_TEST(no_flipped_bit_changes_the_output_in_silence)
{
    gp_buffer file = {0};
    append_full_member(&file, joined_members);
    for (size_t bit = 0; bit < 8 * file.length; bit++) {
        uint8_t *byte = (uint8_t *)file.data + bit / 8;
        *byte ^= 1U << bit % 8;
        outcome result = decode(_i, bytes_of(&file));
        *byte ^= 1U << bit % 8;
        bool must_fail = bit / 8 <= FLAGS_AT || bit / 8 >= file.length - TRAILER;
        bool unharmed = result.code == 0 && same_bytes(result.output, gp_string(joined_members));
        EXPECT(result.code == GP_EDATA || (unharmed && !must_fail), "bit %zu went unseen", bit);
    }
    gp_buffer_free(&file);
}
END_TEST

START_TEST(bytes_after_the_last_member_are_an_error)
{
    static const char *const tails[] = {"x", "\n", "this is more than a header's worth"};
    for (size_t i = 0; i < GP_COUNT(tails); i++) {
        gp_buffer file = several_members();
        append(&file, gp_string(tails[i]));
        ck_assert_int_eq(decode(_i, bytes_of(&file)).code, GP_EDATA);
        gp_buffer_free(&file);
    }
}
END_TEST

START_TEST(output_that_just_fills_its_room_is_complete)
{
    static const size_t lengths[] = {GP_CHUNK_SIZE - 1, GP_CHUNK_SIZE, GP_CHUNK_SIZE + 1,
                                     5 * GP_CHUNK_SIZE};
    gp_buffer text = {0};
    for (size_t i = 0; i < GP_COUNT(lengths); i++) {
        while (text.length < lengths[i]) {
            append(&text, gp_string(random_below(50) == 0 ? "b" : "a"));
        }
        gp_value file = gzipped(bytes_of(&text));
        outcome result = decode_in_pieces(_i, file, file.length - TRAILER, 3);
        ck_assert_str_eq(result.error, "");
        ck_assert(same_bytes(result.output, bytes_of(&text)));
    }
    gp_buffer_free(&text);
}
END_TEST

SUITE(gzip, tests)
{
    const int count = GP_COUNT(decoders);
    tcase_add_loop_test(tests, members_and_their_headers_may_be_split_anywhere, 0, count);
    tcase_add_test(tests, a_pipeline_knows_gzip_however_its_reads_are_cut);
    tcase_add_loop_test(tests, a_member_that_is_cut_off_anywhere_is_an_error, 0, count);
    tcase_add_loop_test(tests, no_flipped_bit_changes_the_output_in_silence, 0, count);
    tcase_add_loop_test(tests, bytes_after_the_last_member_are_an_error, 0, count);
    tcase_add_loop_test(tests, output_that_just_fills_its_room_is_complete, 0, count);
}
