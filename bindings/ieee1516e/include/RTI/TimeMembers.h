// Members that times and intervals share, in the order of their virtual tables. Not one of the standard's
// headers. SUFFIX is `= 0` in an interface and `override` in an implementation.
#ifndef WEFT_RTI1516E_TIME_MEMBERS_H
#define WEFT_RTI1516E_TIME_MEMBERS_H

#include <RTI/Exception.h>
#include <RTI/VariableLengthData.h>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of declarations.
#define WEFT_RTI1516E_TIME_COMPARISONS(Interface, SUFFIX)                                                    \
    virtual bool operator>(Interface const &other) const SUFFIX;                                             \
    virtual bool operator<(Interface const &other) const SUFFIX;                                             \
    virtual bool operator==(Interface const &other) const SUFFIX;                                            \
    virtual bool operator>=(Interface const &other) const SUFFIX;                                            \
    virtual bool operator<=(Interface const &other) const SUFFIX

// A buffer that is too short raises CouldNotEncode or CouldNotDecode.
#define WEFT_RTI1516E_TIME_ENCODING(SUFFIX)                                                                  \
    virtual VariableLengthData encode() const SUFFIX;                                                        \
    virtual size_t encode(void *buffer, size_t size) const SUFFIX;                                           \
    virtual size_t encodedLength() const SUFFIX;                                                             \
    virtual void decode(VariableLengthData const &encoded) SUFFIX;                                           \
    virtual void decode(void *buffer, size_t size) SUFFIX;                                                   \
    virtual std::wstring toString() const SUFFIX;                                                            \
    virtual std::wstring implementationName() const SUFFIX

// C++20 also tries operator== with its operands swapped, which makes `a == b` ambiguous for two objects of
// an implementation. This is a better match than either; as a template, it leaves `a == 1.0` alone.
#ifdef __cpp_impl_three_way_comparison
#define WEFT_RTI1516E_TIME_EQUALITY(Class, Interface)                                                        \
    template <class Other, class = std::enable_if_t<std::is_base_of_v<Class, Other>>>                        \
    bool operator==(Other const &other) const {                                                              \
        return operator==(static_cast<Interface const &>(other));                                            \
    }
#else
#define WEFT_RTI1516E_TIME_EQUALITY(Class, Interface)
#endif
// NOLINTEND(bugprone-macro-parentheses)

#endif
