#include "format/facts.h"

#include <stdlib.h>

enum { FIELD_COUNT = 6, SMALLEST_FACT = FIELD_COUNT + 3 };

void fact_encode(const struct fact *fact, const uint32_t *witnesses, struct buffer *out) {
    const uint32_t fields[FIELD_COUNT] = {fact->kind, fact->flags, fact->frame,
                                          fact->file, fact->line,  fact->column};
    for (size_t i = 0; i < FIELD_COUNT; i++)
        buffer_add_uleb(out, fields[i]);
    buffer_add_string(out, fact->name ? fact->name : "");
    for (const struct proof *proof = fact->proofs; proof < fact->proofs + 2; proof++) {
        buffer_add_uleb(out, proof->count);
        for (uint32_t i = 0; i < proof->count; i++)
            buffer_add_uleb(out, witnesses[proof->first + i]);
    }
}

static struct proof read_proof(struct cursor *in, struct facts *facts) {
    struct proof proof = {facts->witness_count, 0};
    for (uint64_t left = cursor_uleb(in); left && !in->failed; left--, proof.count++)
        facts->witnesses[facts->witness_count++] = cursor_uleb(in);
    return proof;
}

static void read_fact(struct cursor *in, size_t file_count, struct facts *facts) {
    struct fact *fact = &facts->items[facts->count++];
    uint64_t kind = cursor_uleb(in);
    fact->kind = kind < FACT_KIND_COUNT ? (enum fact_kind)kind : FACT_REACH;
    fact->flags = cursor_uleb(in);
    fact->frame = cursor_uleb(in);
    fact->file = cursor_uleb(in);
    fact->line = cursor_uleb(in);
    fact->column = cursor_uleb(in);
    fact->name = cursor_string(in);
    fact->proofs[0] = read_proof(in, facts);
    fact->proofs[1] = read_proof(in, facts);
    in->failed |= kind >= FACT_KIND_COUNT || fact->file >= file_count ||
                  (facts->count == 1 && kind != FACT_ENTRY);
}

bool facts_decode(struct span bytes, size_t file_count, struct facts *facts) {
    *facts = (struct facts){
        .items = resize_array(NULL, bytes.size / SMALLEST_FACT + 1, sizeof *facts->items),
        .witnesses = resize_array(NULL, bytes.size + 1, sizeof *facts->witnesses),
    };
    struct cursor in = cursor_over(bytes);
    while (cursor_left(&in) && !in.failed)
        read_fact(&in, file_count, facts);
    if (in.failed)
        facts_free(facts);
    return !in.failed;
}

void facts_free(struct facts *facts) {
    free(facts->items);
    free(facts->witnesses);
    *facts = (struct facts){0};
}
