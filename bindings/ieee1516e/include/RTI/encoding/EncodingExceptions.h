// What the encoding helpers throw.
#ifndef WEFT_RTI1516E_ENCODING_EXCEPTIONS_H
#define WEFT_RTI1516E_ENCODING_EXCEPTIONS_H

#include <RTI/Exception.h>
#include <RTI/encoding/EncodingConfig.h>

namespace rti1516e {

WEFT_RTI1516E_EXCEPTION(EncoderException);

} // namespace rti1516e
#endif
