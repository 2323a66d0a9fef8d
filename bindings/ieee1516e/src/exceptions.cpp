#include "exceptions.h"
#include "common/connection.h"
#include "common/text.h"

#include <RTI/encoding/EncodingExceptions.h>

#include <algorithm>
#include <ostream>

namespace rti1516e {

Exception::Exception() = default;
Exception::Exception(Exception const &) = default;
Exception &Exception::operator=(Exception const &) = default;
Exception::~Exception() = default;

std::wostream &operator<<(std::wostream &stream, Exception const &exception) {
    return stream << exception.what();
}

#define DEFINE_EXCEPTION(code, Name)                                                                         \
    Name::Name(std::wstring const &message) noexcept : _msg(message) {}                                      \
    std::wstring Name::what() const noexcept { return _msg; }
WEFT_STANDARD_ERRORS(DEFINE_EXCEPTION)
DEFINE_EXCEPTION(, EncoderException)

} // namespace rti1516e

namespace weft::ieee1516e {
namespace {

using rti1516e::RTIinternalError;

[[noreturn]] void throwException(weft_status status, const std::wstring &message) {
    switch (status) {
#define THROW_EXCEPTION(code, Name)                                                                          \
    case WEFT_E_##code: throw rti1516e::Name(message);
        WEFT_STANDARD_ERRORS(THROW_EXCEPTION)
    default: throw RTIinternalError(message);
    }
}

std::wstring describe(const std::exception_ptr &exception) {
    try {
        std::rethrow_exception(exception);
    } catch (const rti1516e::Exception &standard) {
        return standard.what();
    } catch (const std::exception &other) {
        return toWide(other.what());
    } catch (...) {
        return L"an exception of unknown type";
    }
}

} // namespace

void rethrowAsListed(std::initializer_list<weft_status> listed) {
    try {
        throw;
    } catch (const Failure &failure) {
        const bool isListed = std::find(listed.begin(), listed.end(), failure.status) != listed.end();
        throwException(isListed ? failure.status : WEFT_E_RTI_INTERNAL_ERROR, toWide(failure.message));
    } catch (const CallbackFailure &failure) {
        throw RTIinternalError(L"a callback threw: " + describe(failure.cause));
    } catch (const rti1516e::Exception &exception) {
        throw RTIinternalError(exception.what());
    } catch (const std::exception &exception) {
        throw RTIinternalError(toWide(exception.what()));
    }
}

} // namespace weft::ieee1516e
