// The C++ types behind HLA's basic data representations.
#ifndef WEFT_RTI1516E_ENCODING_CONFIG_H
#define WEFT_RTI1516E_ENCODING_CONFIG_H

#include <utility>
#include <vector>

namespace rti1516e {

using Integer8 = char;
using Integer16 = short;
using Integer32 = int;
// The two are the same size, and the library answers to both spellings.
#ifdef RTI_USE_64BIT_LONGS
using Integer64 = long;
#else
using Integer64 = long long;
#endif

using Octet = Integer8;
using OctetPair = std::pair<Octet, Octet>;

} // namespace rti1516e
#endif
