// profctl_stream: a slot's bytes through the user's callback, with no C library.
#include "runtime/counts.h"
#include "runtime/image.h"
#include "runtime/include/profctl.h"

NOTE(NOTE_USES_API, "0");

#if FOR_CLANG
LINK_MEMBER(RAW_PROFILE_MEMBER);
#endif

struct stream {
    struct sink sink;
    profctl_write_function *write;
    void *context;
    int status;
};

static void forward(struct sink *sink, const void *data, size_t size) {
    static const char zeros[8];
    struct stream *stream = (struct stream *)sink;
    while (size && !stream->status) {
        size_t part = data || size < sizeof zeros ? size : sizeof zeros;
        stream->status = stream->write(data ? data : zeros, part, stream->context);
        size -= part;
    }
}

int profctl_stream(profctl_write_function *write, void *context, uint64_t run) {
    // Static, since clearing it on the stack could call memset.
    static struct image image = {.state = {.started = 1, .finished = 1},
                                 .header = {SLOT_HEADER_START}};
    module_describe();
    image.header.id = hash_word(module.identity, run);
    image.base = counts.origin;
    image.state.flags = SLOT_WRITTEN_AT_EXIT | (counts.mixed || counts.sharing ? SLOT_SHARED : 0);
    image_place(&image, 0, 8);
    image_measure(&image);
    struct stream stream = {{forward, 0, false}, write, context, 0};
    image_write(&stream.sink, &image);
    return stream.status;
}
