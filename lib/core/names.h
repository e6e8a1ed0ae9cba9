/* The closed sets of names in a description: dtypes, chips and a graph's memories. */
#ifndef TV_CORE_NAMES_H
#define TV_CORE_NAMES_H

#include "core/error.h"

/* X(enumerator, name, bits in one element) */
#define TV_DTYPES(X)                                                                               \
    X(FP16, "fp16", 16)                                                                            \
    X(BF16, "bf16", 16)                                                                            \
    X(FP32, "fp32", 32)                                                                            \
    X(INT32, "int32", 32)                                                                          \
    X(INT8, "int8", 8)                                                                             \
    X(INT64, "int64", 64)                                                                          \
    X(BOOL, "bool", 8)                                                                             \
    X(UINT8, "uint8", 8)                                                                           \
    X(INT4, "int4", 4)                                                                             \
    X(INT16, "int16", 16)                                                                          \
    X(UINT16, "uint16", 16)                                                                        \
    X(UINT32, "uint32", 32)                                                                        \
    X(UINT64, "uint64", 64)                                                                        \
    X(FP64, "fp64", 64)                                                                            \
    X(HIF4, "hif4", 4)                                                                             \
    X(HIF8, "hif8", 8)                                                                             \
    X(FP8, "fp8", 8)                                                                               \
    X(FP8_E4M3, "fp8_e4m3", 8)                                                                     \
    X(FP8_E5M2, "fp8_e5m2", 8)                                                                     \
    X(FP8_E8M0, "fp8_e8m0", 8)                                                                     \
    X(FP4_E2M1, "fp4_e2m1", 4)                                                                     \
    X(FP4_E1M2, "fp4_e1m2", 4)                                                                     \
    X(FP4_E2M1X2, "fp4_e2m1x2", 8)                                                                 \
    X(FP4_E1M2X2, "fp4_e1m2x2", 8)

#define TV_DTYPE_ENUMERATOR(id, name, bits) TV_##id,
typedef enum tv_dtype {
    TV_NO_DTYPE,
    TV_DTYPES(TV_DTYPE_ENUMERATOR) TV_DTYPE_COUNT
} tv_dtype;

typedef enum tv_target {
    TV_NO_TARGET,
    TV_ASCEND910B,
    TV_ASCEND950,
    TV_ASCEND310P,
    TV_TARGET_COUNT
} tv_target;

/* In PyPTO's order. UB to L3 are on the chip. */
/* clang-format off */
#define TV_MEMORIES(X)                                                                             \
    X(UB) X(L1) X(L0A) X(L0B) X(L0C) X(FIX) X(FIX_QUANT_PRE) X(FIX_RELU_PRE) X(FIX_RELU_POST)      \
    X(FIX_QUANT_POST) X(FIX_ELT_ANTIQ) X(FIX_MTE2_ANTIQ) X(BT) X(L2) X(L3) X(DEVICE_DDR) X(HOST1)  \
    X(FAR1) X(FAR2) X(WORKSPACE) X(VECTOR_REG) X(L0AMX) X(L0BMX)
/* clang-format on */

#define TV_MEMORY_ENUMERATOR(id) TV_MEMORY_##id,
typedef enum tv_memory {
    TV_NO_MEMORY,
    TV_MEMORIES(TV_MEMORY_ENUMERATOR) TV_MEMORY_COUNT
} tv_memory;

typedef struct tv_name_set {
    const char *noun;
    const char *const *names; /* by enumerator; names[0] is "" */
    int count;
    int (*other_spelling)(const char *text); /* 0 if it is none; may be NULL */
} tv_name_set;

extern const tv_name_set tv_dtypes;
extern const tv_name_set tv_targets;
extern const tv_name_set tv_memories;

/* The enumerator for a name in any usual spelling (torch.float16, DT_FLOAT16, Ascend910B3), or 0
 * with an error that gives the nearest name. */
int tv_name_parse(const tv_name_set *set, const char *text, tv_error *error);

static inline const char *tv_dtype_name(tv_dtype dtype) {
    return tv_dtypes.names[dtype];
}

static inline const char *tv_target_name(tv_target target) {
    return tv_targets.names[target];
}

static inline const char *tv_memory_name(tv_memory memory) {
    return tv_memories.names[memory];
}

int tv_dtype_bits(tv_dtype dtype);

/* The words of the JSON output and the audit record: "invalid", "warning", "hit". */
const char *tv_verdict_name(tensorvet_verdict verdict);
const char *tv_severity_name(tensorvet_severity severity);
const char *tv_cache_name(tensorvet_cache cache);

#endif
