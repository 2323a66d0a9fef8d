/* A decoded value as one line of text, such as "{ x=1 name=a'6162' list=[ 2.5 ] }". */
#ifndef WEFT_TESTS_FOM_TOKENS_H
#define WEFT_TESTS_FOM_TOKENS_H

#include "fom/codec.h"

/* "misfit" if the bytes do not fit. Text and octets are in hex. It holds until the next call. */
const char *decoded_text(const weft_codec *codec, const weft_fom *fom, const char *datatype,
                         weft_bytes bytes);

#endif
