/* No string can hold a line break, so a line starts outside any. Its leading spaces are dropped. If
 * it starts an unneeded member whose very bytes yajl has been given before, and so has checked, the
 * member's contents are dropped too. */
#include "import/pypto_squeeze.h"

#include <endian.h>

#include "import/json_parser.h"

enum {
    WORD = sizeof(uint64_t),
    LONGEST_MEMBER = 1024,
    REMEMBERED = 4
};

/* As PyPTO opens them. Each is a word long at least. */
static const char *const unneeded[] = {"\"static\": {", "\"sync_queue\": {", "\"tile\": {",
                                       "\"life_range\": [", "\"validshape\": ["};

typedef struct {
    size_t size; /* 0 if the slot is free */
    size_t newlines;
    char text[LONGEST_MEMBER];
} member;

struct tv_squeezer {
    uint64_t first_words[TV_COUNT(unneeded)];
    member seen[TV_COUNT(unneeded)][REMEMBERED];
    size_t misses[TV_COUNT(unneeded)];
    char out[TV_SQUEEZE_BYTES];
};

bool tv_is_unneeded_key(const char *key) {
    for (size_t i = 0; i < TV_COUNT(unneeded); i++) {
        const char *name = unneeded[i] + 1;
        if (*key == *name && strncmp(key, name, strlen(key)) == 0 && name[strlen(key)] == '"')
            return true;
    }
    return false;
}

static uint64_t word_at(const char *text) {
    uint64_t word;
    memcpy(&word, text, WORD);
    return le64toh(word);
}

tv_squeezer *tv_squeezer_new(tv_arena *arena) {
    tv_squeezer *squeezer = TV_NEW(arena, tv_squeezer, 1);
    for (size_t i = 0; i < TV_COUNT(unneeded); i++)
        squeezer->first_words[i] = word_at(unneeded[i]);
    return squeezer;
}

/* Up to its closing bracket; 0 if that is out of reach, or an escape makes it hard to tell. */
static size_t member_size(const char *text, size_t available) {
    size_t depth = 0;
    bool in_string = false;
    for (size_t at = 0; at < available && at < LONGEST_MEMBER && text[at] != '\\'; at++) {
        in_string ^= text[at] == '"';
        if (!in_string && (text[at] == '{' || text[at] == '['))
            depth++;
        else if (!in_string && (text[at] == '}' || text[at] == ']') && !--depth)
            return at + 1;
    }
    return 0;
}

/* The earlier member that the text starts with. If there is none, this one is remembered. */
static const member *recall(tv_squeezer *squeezer, size_t key, const char *text, size_t available) {
    size_t opening = strlen(unneeded[key]);
    for (const member *seen = squeezer->seen[key]; seen < squeezer->seen[key] + REMEMBERED; seen++)
        if (seen->size && seen->size <= available && memcmp(text, seen->text, seen->size) == 0)
            return seen;
    if (available >= opening && memcmp(text, unneeded[key], opening) == 0) {
        member *slot = &squeezer->seen[key][squeezer->misses[key]++ % REMEMBERED];
        slot->size = member_size(text, available);
        slot->newlines = tv_count_newlines(text, slot->size);
        memcpy(slot->text, text, slot->size);
    }
    return NULL;
}

/* The position of the first byte that is not 0, or WORD. */
static size_t first_set_byte(uint64_t word) {
    return word ? (size_t)__builtin_ctzll(word) / 8 : WORD;
}

tv_bytes tv_squeeze(tv_squeezer *squeezer, tv_bytes piece) {
    const uint64_t each = 0x0101010101010101;
    const char *at = piece.at;
    const char *end = at + piece.size;
    size_t size = 0;
    /* A word at a time: one of the line, two of indentation, and one of the next line. */
    while ((size_t)(end - at) >= 4 * WORD) {
        uint64_t zero_at_newline = word_at(at) ^ (each * '\n');
        size_t kept = first_set_byte((zero_at_newline - each) & ~zero_at_newline & (each * 0x80));
        memcpy(squeezer->out + size, at, WORD);
        size += kept;
        at += kept;
        if (kept == WORD)
            continue;
        size++;
        at++;
        size_t spaces = first_set_byte(word_at(at) ^ (each * ' '));
        at += spaces + (spaces == WORD ? first_set_byte(word_at(at + WORD) ^ (each * ' ')) : 0);
        size_t key = *at == '"' ? 0 : TV_COUNT(unneeded);
        while (key < TV_COUNT(unneeded) && word_at(at) != squeezer->first_words[key])
            key++;
        const member *repeat =
            key < TV_COUNT(unneeded) ? recall(squeezer, key, at, (size_t)(end - at)) : NULL;
        if (repeat) {
            size_t opening = strlen(unneeded[key]);
            memcpy(squeezer->out + size, at, opening);
            memset(squeezer->out + size + opening, '\n', repeat->newlines);
            size += opening + repeat->newlines;
            at += repeat->size - 1; /* the closing bracket stays */
        }
    }
    memcpy(squeezer->out + size, at, (size_t)(end - at));
    return (tv_bytes){squeezer->out, size + (size_t)(end - at)};
}
