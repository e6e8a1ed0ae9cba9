/* The memory cache: a hash table of a bounded number of bytes, which forgets what was used least
 * recently. Losing an entry costs time and nothing else. Only the loop's thread uses it. */
#ifndef TV_SERVER_CACHE_H
#define TV_SERVER_CACHE_H

#include "core/text.h"
#include "server/list.h"

typedef enum entry_kind {
    ENTRY_VERDICT,
    ENTRY_MEMO,
    ENTRY_DIGEST_MEMO,
    ENTRY_USE
} entry_kind;

typedef struct cache_key {
    entry_kind kind;
    uint64_t scope; /* equal bytes in different scopes are different keys */
    tv_bytes bytes;
} cache_key;

/* The first member of whatever is cached. An entry lives while anything refers to it, the table
 * included. */
typedef struct cache_entry {
    cache_key key; /* its bytes belong to the entry */
    void (*destroy)(struct cache_entry *);
    size_t references;
    /* The rest is the table's. */
    struct cache_entry *next;
    uint64_t hash;
    size_t size;
    list by_age;
    bool is_cached;
} cache_entry;

typedef struct cache {
    cache_entry **buckets;
    size_t bucket_count;
    list by_age;
    size_t count;
    size_t size;
    size_t limit;
    uint8_t secret[192]; /* random, so that no client can aim at one bucket */
} cache;

bool cache_init(cache *table, size_t limit, tv_error *error);
void cache_free(cache *table);

/* NULL if there is none. The table's next change may free the entry, unless it is held. */
void *cache_find(cache *table, cache_key key);
/* Replaces any entry with the same key. The new one is not evicted before it has a size. */
void cache_add(cache *table, cache_entry *entry);
/* Says how much memory the entry takes, and evicts what no longer fits, perhaps the entry itself.
 * Both do nothing to an entry that has left the table. */
void cache_set_size(cache *table, cache_entry *entry, size_t size);
void cache_remove(cache *table, cache_entry *entry);

/* These two take anything that starts with a cache_entry. Releasing NULL is allowed. */
void *cache_hold(void *entry);
void cache_release(void *entry);

#endif
