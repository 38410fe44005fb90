#include "tests/unit/cuts.h"

#include <sys/socket.h>
#include <unistd.h>

static void send_packet(int descriptor, const char *data, size_t length)
{
    EXPECT(length == 0 || write(descriptor, data, length) == (ssize_t)length, "cannot send");
}

/* Unlike a pipe, a pair of packet sockets never joins two writes into one read. */
void cut_stdin(gp_value bytes, size_t cut)
{
    int ends[2];
    EXPECT(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0, "cannot make a pair of sockets");
    send_packet(ends[1], bytes.text, cut);
    send_packet(ends[1], bytes.text + cut, bytes.length - cut);
    close(ends[1]);
    if (ends[0] != STDIN_FILENO) {
        dup2(ends[0], STDIN_FILENO);
        close(ends[0]);
    }
}

struct pieces {
    gp_value rest;
    size_t next_size;
    size_t later_size;
};

GP_GENERATOR(pieces, struct pieces, g, f)
{
    GP_BEGIN(g);
    while (f->rest.length > 0) {
        f->next_size = gp_min(f->next_size, f->rest.length);
        GP_YIELD(g, gp_bytes(f->rest.text, f->next_size));
        f->rest = gp_bytes(f->rest.text + f->next_size, f->rest.length - f->next_size);
        f->next_size = f->later_size;
    }
    GP_END(g);
}

gp_gen *in_pieces(gp_value bytes, size_t first_size, size_t later_size)
{
    return GP_NEW(pieces, bytes, first_size, later_size);
}

outcome gather_chunks(gp_gen *chunks)
{
    gp_buffer output = {0};
    GP_FOR_EACH(chunk, chunks) {
        append(&output, chunk);
    }
    outcome result = outcome_of(chunks);
    result.output = gp_bytes(text_of(bytes_of(&output)), output.length);
    gp_buffer_free(&output);
    gp_unref(chunks);
    return result;
}

outcome decode_chunks(gp_gen *chunks, const char *name, const gp_codec *codec)
{
    gp_stream *stream = gp_stream_new(name, NULL, NULL);
    outcome result = gather_chunks(gp_decode(chunks, stream, codec));
    gp_stream_unref(stream);
    return result;
}
