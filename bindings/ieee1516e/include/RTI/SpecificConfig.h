// What the IEEE 1516-2010 C++ API needs from the compiler.
#ifndef WEFT_RTI1516E_SPECIFIC_CONFIG_H
#define WEFT_RTI1516E_SPECIFIC_CONFIG_H

#include <memory>

#define RTI_EXPORT __attribute__((visibility("default")))
#define RTI_EXPORT_FEDTIME RTI_EXPORT

// No function here lists its exceptions, so an override may carry any list that its language allows, or none.
#define RTI_THROW(...)
#define RTI_NOEXCEPT noexcept

namespace rti1516e {

// The standard returns std::auto_ptr, and a federate's overrides of clone() must name the same type. It
// converts to std::unique_ptr and std::shared_ptr, and libstdc++ keeps it in every dialect.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
template <class T> using OwningPointer = std::auto_ptr<T>;
#pragma GCC diagnostic pop

} // namespace rti1516e
#endif
