/* Values of a model's datatypes as bytes: how each datatype is laid out, and decoding by those layouts. */
#ifndef WEFT_FOM_CODEC_H
#define WEFT_FOM_CODEC_H

#include "fom/datatypes.h"

/* How deeply a value may nest. */
enum { WEFT_CODEC_MAX_DEPTH = 64 };
/* The name under which the octets of an alternative come, if the model lacks it and its length is known. */
#define WEFT_UNKNOWN_ALTERNATIVE "(unknown)"

typedef enum {
    WEFT_SHAPE_UNKNOWN, /* the model does not say enough to read it */
    WEFT_SHAPE_INTEGER,
    WEFT_SHAPE_FLOAT,
    WEFT_SHAPE_CHARACTER,
    WEFT_SHAPE_ENUMERATION,
    WEFT_SHAPE_ARRAY,
    WEFT_SHAPE_PADDING,
    WEFT_SHAPE_RECORD,
    WEFT_SHAPE_VARIANT
} weft_shape;

/* What tells where an array or a variant record ends. */
typedef enum {
    WEFT_FRAMING_NONE,       /* HLAfixedArray, HLAvariantRecord */
    WEFT_FRAMING_COUNT,      /* HLAvariableArray */
    WEFT_FRAMING_TERMINATOR, /* RPRnullTerminatedArray */
    WEFT_FRAMING_REST,       /* RPRlengthlessArray */
    WEFT_FRAMING_LENGTH      /* HLAextendableVariantRecord, RPRextendedVariantRecord */
} weft_framing;

typedef struct weft_layout weft_layout;

/* A field or an alternative. */
typedef struct {
    const char *name;
    const weft_layout *layout; /* NULL for an alternative that holds nothing */
} weft_layout_part;

typedef struct {
    uint64_t bits; /* as stored, without sign extension */
    const char *name;
    size_t position; /* among its datatype's parts */
} weft_layout_enumerator;

/* A simple or reference datatype has the layout of its representation. */
struct weft_layout {
    const char *name;
    weft_shape shape;
    weft_framing framing;
    unsigned boundary; /* it starts at a multiple of this */
    unsigned size;     /* of a number or a character; for padding, the multiple that it fills up to */
    bool is_signed, is_octet, little_endian;
    /* Enumeration, by rising bits: */
    const weft_layout_enumerator *enumerators;
    size_t enumerator_count;
    /* An array's element or a variant record's discriminant: */
    const weft_layout *base;
    weft_fom_extent extent;
    /* Fixed and variant record: */
    const weft_layout_part *parts;
    size_t part_count;
    /* Variant record: */
    const char *discriminant;
    unsigned alternative_boundary;
    const weft_layout_part *const *selected; /* by an enumerator's position; NULL where none is named */
    const weft_layout_part *other;           /* HLAother */
};

/* The layouts of one model, which must outlive it. It never changes, so threads may share it. */
typedef struct weft_codec weft_codec;

weft_status weft_codec_new(const weft_fom *fom, weft_codec **codec);
void weft_codec_free(weft_codec *codec);
/* Datatype 0, which no module defines, has the unknown shape. */
const weft_layout *weft_codec_layout(const weft_codec *codec, uint32_t datatype_id);

/* True for an array of characters or of octets, which is one token. */
static inline bool weft_layout_is_string(const weft_layout *layout) {
    return layout->shape == WEFT_SHAPE_ARRAY &&
           (layout->base->shape == WEFT_SHAPE_CHARACTER || layout->base->is_octet);
}

/* A value is a sequence of tokens. Each kind names the members that it fills. */
typedef enum {
    WEFT_TOKEN_SIGNED,   /* i64, enumerator */
    WEFT_TOKEN_UNSIGNED, /* u64, enumerator */
    WEFT_TOKEN_FLOAT,    /* f64 */
    WEFT_TOKEN_ASCII,    /* bytes, as they were sent */
    WEFT_TOKEN_UTF16BE,  /* bytes, as they were sent */
    WEFT_TOKEN_OCTETS,   /* bytes */
    WEFT_TOKEN_ARRAY,    /* its elements follow, then an end */
    WEFT_TOKEN_RECORD,   /* its fields follow, or its discriminant and any alternative, then an end */
    WEFT_TOKEN_END
} weft_token_kind;

typedef struct {
    weft_token_kind kind;
    const weft_layout *layout;
    const char *name;       /* NULL outside a record */
    const char *enumerator; /* NULL unless the number has a name */
    union {
        int64_t i64;
        uint64_t u64;
        double f64;
        weft_bytes bytes; /* within the input */
    };
} weft_token;

typedef weft_status weft_token_handler(void *context, const weft_token *token);

/* Hands over the tokens of a value, and stops at the handler's first failure. Fails with CouldNotDecode,
 * perhaps after some tokens, unless the bytes are exactly one value. It allocates nothing, and its time is
 * linear in the number of bytes. */
weft_status weft_codec_decode(const weft_layout *layout, weft_bytes bytes, weft_token_handler *handler,
                              void *context);

#endif
